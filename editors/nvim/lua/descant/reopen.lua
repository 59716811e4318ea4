-- Reopens a song in another encoding, for the server's quick fix.
local song = require('descant.song')

local M = {}

--- Neovim's names for Python's codecs, where they differ.
local encodings = {
  euc_jp = 'euc-jp',
  ['utf-16-le'] = 'utf-16le',
  ['utf-16-be'] = 'utf-16',
  ['utf-32-le'] = 'ucs-4le',
  ['utf-32-be'] = 'ucs-4',
}

function M.reopen(uri, codec)
  local buffer = vim.uri_to_bufnr(uri)
  if vim.bo[buffer].modified then
    return song.warn('Reopening would drop your changes. Undo them first, and do not save.')
  end
  vim.api.nvim_buf_call(buffer, function()
    vim.cmd('edit ++enc=' .. vim.fn.fnameescape(encodings[codec] or codec))
  end)
end

return M
