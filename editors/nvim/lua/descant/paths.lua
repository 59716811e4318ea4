-- File names on the command line of :Descant.
local M = {}

--- The full path that an argument names. Its spaces may be typed with or without a backslash.
function M.named(argument)
  local name = argument:gsub('\\ ', ' ')
  if name:find('^%%') and not vim.uv.fs_stat(name) then
    name = vim.fn.expandcmd(name)
  end
  return vim.fn.fnamemodify(name, ':p')
end

--- The files and folders whose names begin with what was typed, as they are to be typed.
function M.complete(typed)
  return vim.tbl_map(function(name)
    return vim.fn.escape(name, ' |"')
  end, vim.fn.getcompletion(typed, 'file'))
end

return M
