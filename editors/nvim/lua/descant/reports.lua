-- Shows what is too long for a message: an answer in full, and an earlier text beside the song.
local M = {}

local REPORT = 'descant://report'

local function discard(name)
  for _, old in ipairs(vim.api.nvim_list_bufs()) do
    if vim.api.nvim_buf_get_name(old) == name then
      vim.api.nvim_buf_delete(old, { force = true })
    end
  end
end

local function scratch(name, lines)
  discard(name)
  local buffer = vim.api.nvim_create_buf(false, true)
  vim.api.nvim_buf_set_name(buffer, name)
  vim.api.nvim_buf_set_lines(buffer, 0, -1, true, lines)
  vim.bo[buffer].modifiable = false
  vim.bo[buffer].bufhidden = 'wipe'
  vim.keymap.set('n', 'q', '<Cmd>close<CR>', { buffer = buffer, nowait = true })
  return buffer
end

--- In a window below, which does not take the cursor. An answer that fits in a line is a message.
function M.show(answer)
  local items = vim.list_extend(vim.list_slice(answer.differences or {}), answer.remarks)
  if #items == 0 and vim.fn.strdisplaywidth(answer.message) <= vim.v.echospace then
    discard(REPORT)
    return vim.notify(answer.message)
  end
  local text = table.concat(vim.list_extend({ answer.message }, items), '\n- ')
  local buffer = scratch(REPORT, vim.split(text, '\n'))
  local window = vim.api.nvim_open_win(buffer, false, { split = 'below', win = -1 })
  for option, value in pairs({ wrap = true, linebreak = true, diff = false, scrollbind = false }) do
    vim.wo[window][0][option] = value
  end
  local rows = vim.api.nvim_win_text_height(window, {}).all
  vim.api.nvim_win_set_height(window, math.min(rows, math.floor(vim.o.lines / 2)))
end

--- In a tab page of its own, so that closing it leaves the user's windows as they were.
function M.show_changes(earlier, song)
  local lines = vim.split((earlier.text:gsub('\r?\n$', '')), '\r?\n')
  local buffer = scratch('descant://' .. earlier.title, lines)
  vim.bo[buffer].syntax = 'song'
  vim.cmd.sbuffer({ song, mods = { tab = vim.fn.tabpagenr() } })
  vim.cmd.diffthis()
  local window = vim.api.nvim_open_win(buffer, false, { split = 'left' })
  vim.api.nvim_win_call(window, vim.cmd.diffthis)
  vim.keymap.set('n', 'q', '<Cmd>tabclose<CR>', { buffer = buffer, nowait = true })
end

return M
