-- :Descant transpose, which lists the keys that the song or the section at the cursor can go to.
local song = require('descant.song')

local M = {}

function M.run()
  if song.current() then
    vim.lsp.buf.code_action({ context = { only = { 'refactor.rewrite.transpose' } } })
  end
end

return M
