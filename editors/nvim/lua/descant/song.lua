-- Asks the server for something to be done with the song in the current buffer.
local server = require('descant.server')

local M = {}

function M.warn(message)
  vim.notify(message, vim.log.levels.WARN)
end

--- The server's client and the song's URI. Where there are none, it says why.
---@return vim.lsp.Client?, string?
function M.current()
  local buffer = vim.api.nvim_get_current_buf()
  if vim.bo[buffer].filetype ~= 'song' then
    return M.warn('Open a .song file first.')
  end
  if vim.api.nvim_buf_get_name(buffer) == '' then
    return M.warn('Save the song first.')
  end
  -- Neovim looks at the file only now and then, and the server must not act on an outdated text.
  vim.cmd.checktime(tostring(buffer))
  local client = server.client(buffer)
  if not client then
    return M.warn(server.problem() or 'The server is not running. See :checkhealth descant.')
  end
  return client, vim.uri_from_bufnr(buffer)
end

--- Runs one of the server's commands on the song. The server shows the outcome itself.
---@param command string
---@param options? table|fun(client: vim.lsp.Client): table what follows the song's URI
---@param answered? fun(answer: table, client: vim.lsp.Client)
function M.execute(command, options, answered)
  local client, uri = M.current()
  if not client then
    return
  end
  if type(options) == 'function' then
    options = options(client)
  end
  -- An empty table would be sent as a list.
  local arguments = { uri, options and next(options) and options or nil }
  local handler = answered
    and function(failure, answer)
      if failure then
        return M.warn(failure.message)
      end
      answered(answer, client)
    end
  client:exec_cmd({ title = command, command = command, arguments = arguments }, nil, handler)
end

return M
