-- Answers the server's requests to change a buffer.
local M = {}

--- In Insert mode, Neovim would make one undo step of an edit and the typing around it.
local function end_undo_step(buffer)
  vim.api.nvim_buf_call(buffer, function()
    vim.cmd('let &g:undolevels = &g:undolevels')
  end)
end

--- Does some work on a buffer as an undo step of its own, and answers whether it changed the text.
local function change(uri, work)
  local buffer = vim.uri_to_bufnr(uri)
  local before = vim.api.nvim_buf_get_changedtick(buffer)
  end_undo_step(buffer)
  work(buffer)
  end_undo_step(buffer)
  return { applied = vim.api.nvim_buf_get_changedtick(buffer) ~= before }
end

--- Neovim's own answer is "applied" even where it passed over an edit for an older text.
M['workspace/applyEdit'] = function(failure, params, context)
  local function apply()
    return vim.lsp.handlers['workspace/applyEdit'](failure, { edit = params.edit }, context)
  end
  local changes = params.edit.documentChanges or {}
  local document = #changes == 1 and changes[1].textDocument
  if not document then
    return apply()
  end
  return change(document.uri, apply)
end

M['descant/undo'] = function(_, params)
  return change(params.textDocument.uri, function(buffer)
    vim.api.nvim_buf_call(buffer, function()
      vim.cmd(params.redo and 'silent! redo' or 'silent! undo')
    end)
  end)
end

return M
