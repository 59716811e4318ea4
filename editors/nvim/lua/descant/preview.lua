-- The live roll in a browser: opens it, and tells it of the cursor.
local song = require('descant.song')

local M = {}

local function send_cursor_from(buffer, client)
  local group = vim.api.nvim_create_augroup('descant.preview', { clear = false })
  vim.api.nvim_clear_autocmds({ group = group, buffer = buffer })
  vim.api.nvim_create_autocmd({ 'CursorMoved', 'CursorMovedI' }, {
    group = group,
    buffer = buffer,
    callback = function()
      if client:is_stopped() then
        return true
      end
      client:notify('descant/cursor', vim.lsp.util.make_position_params(0, client.offset_encoding))
    end,
  })
end

function M.open()
  local buffer = vim.api.nvim_get_current_buf()
  song.execute('descant.preview', { undo = true }, function(answer, client)
    if not answer.ok or not vim.api.nvim_buf_is_loaded(buffer) then
      return
    end
    send_cursor_from(buffer, client)
    if vim.ui.open(answer.url) then
      vim.notify('The roll is at ' .. answer.url)
    else
      song.warn('No browser could be started. Open this address in one: ' .. answer.url)
    end
  end)
end

return M
