-- :Descant rename, which renames or moves the song and has the server offer to take its project along.
local paths = require('descant.paths')
local song = require('descant.song')

local M = {}

--- A bare name stays in the song's folder, and a folder takes the song under its present name.
local function target_of(typed, old)
  local name = vim.fs.normalize(paths.expanded(typed), { expand_env = false })
  local is_folder = typed:match('[/\\]$') ~= nil
  if not is_folder and not name:find('/') then
    name = vim.fs.joinpath(vim.fs.dirname(old), name)
  end
  if is_folder or vim.fn.isdirectory(name) == 1 then
    name = vim.fs.joinpath(name, vim.fs.basename(old))
  elseif not name:lower():match('%.song$') then
    name = name .. '.song'
  end
  return vim.fs.normalize(vim.fs.abspath(name), { expand_env = false })
end

--- The server is not told of the save under the new name. A build on save would make a new
--- project there, in the place of the tuned one.
local function rename_unheard(client, old, new)
  local buffer = vim.api.nvim_get_current_buf()
  vim.lsp.buf_detach_client(buffer, client.id)
  local renamed, failure = pcall(vim.lsp.util.rename, old, new)
  vim.lsp.buf_attach_client(buffer, client.id)
  return renamed, failure
end

---@param call descant.Call
function M.run(call)
  local client, old_uri = song.current()
  if not client then
    return
  end
  if call.argument == '' then
    return song.warn(':Descant rename takes the new name.')
  end
  local old = vim.api.nvim_buf_get_name(0)
  local new = target_of(call.argument, old)
  if not vim.uv.fs_stat(old) then
    return song.warn('Save the song first.')
  end
  if vim.uv.fs_lstat(new) or vim.fn.bufloaded(new) == 1 then
    return song.warn(('%s exists already, so nothing was renamed.'):format(new))
  end
  -- A rename writes the buffer by force. A plain save asks first if the file has changed meanwhile.
  local _, refusal = pcall(vim.cmd.update)
  if vim.bo.modified then
    return song.warn(vim.trim('The song was not saved, and so not renamed. ' .. (refusal or '')))
  end
  local renamed, failure = rename_unheard(client, old, new)
  if not renamed then
    return song.warn(('The song was not renamed: %s'):format(failure))
  end
  local arguments = { vim.uri_from_fname(new), { from = old_uri } }
  client:exec_cmd({ title = 'Move project', command = 'descant.moveProject', arguments = arguments })
end

M.complete = paths.complete_folder

return M
