-- File names on the command line of :Descant.
local M = {}

--- The name that an argument gives. Its spaces may be typed with or without a backslash.
--- `%` is the current file only at the start or with a modifier, so `100% love` stays as it is.
function M.expanded(argument)
  local name = argument:gsub('\\ ', ' ')
  if vim.uv.fs_stat(name) then
    return name
  end
  return vim.fn.substitute(name, [[\C%\(:[phtre]\)\+\|^%<\=]], [[\=expand(submatch(0))]], 'g')
end

--- The full path that an argument names.
function M.named(argument)
  return vim.fn.fnamemodify(M.expanded(argument), ':p')
end

--- The files and folders whose names begin with what was typed, as they are to be typed.
function M.complete(typed)
  return vim.tbl_map(function(name)
    return vim.fn.escape(name, ' |"')
  end, vim.fn.getcompletion(typed, 'file'))
end

--- The folders whose names begin with what was typed.
function M.complete_folder(typed)
  return vim.fn.getcompletion(typed, 'dir')
end

return M
