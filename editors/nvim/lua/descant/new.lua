-- :Descant new. `descant new` writes the song, so that there is one first song for every front end.
local paths = require('descant.paths')
local server = require('descant.server')
local song = require('descant.song')

local M = {}

local function create(name)
  local path = vim.fn.fnamemodify(name, ':p')
  if not path:lower():match('%.song$') then
    path = path .. '.song'
  end
  local command = { server.program() or 'descant', 'new', path }
  local ran = vim.system(command, { text = true, env = { PYTHONUTF8 = '1' } }):wait()
  if ran.code ~= 0 then
    return song.warn('No song was made: ' .. vim.trim(ran.stderr):gsub('^error: ', ''))
  end
  vim.cmd.drop({ vim.fn.fnameescape(path) })
end

---@param call descant.Call
function M.run(call)
  local problem = server.problem()
  if problem then
    return song.warn(problem)
  end
  if call.argument ~= '' then
    -- Completion puts a backslash before a space.
    return create((call.argument:gsub('\\ ', ' ')))
  end
  vim.ui.input({ prompt = 'Name of the new song: ', completion = 'dir' }, function(name)
    if name and vim.trim(name) ~= '' then
      create(vim.trim(name))
    end
  end)
end

M.complete = paths.complete_folder

return M
