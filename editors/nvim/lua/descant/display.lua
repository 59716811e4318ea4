-- Turns on the inlay hints and code lenses, which Neovim leaves off.
local M = {}

local function show_lenses(buffer)
  if vim.lsp.codelens.enable then
    return vim.lsp.codelens.enable(true, { bufnr = buffer })
  end
  -- Neovim 0.11 does not refresh lenses by itself.
  local function refresh()
    if vim.lsp.get_clients({ name = 'descant', bufnr = buffer })[1] then
      vim.lsp.codelens.refresh({ bufnr = buffer })
    end
  end
  vim.api.nvim_create_autocmd({ 'TextChanged', 'InsertLeave', 'DiagnosticChanged' }, {
    group = vim.api.nvim_create_augroup('descant.lenses.' .. buffer, {}),
    buffer = buffer,
    callback = function(event)
      -- A saved project brings a lens with its diagnostics, but so would each key that is typed.
      if event.event ~= 'DiagnosticChanged' or vim.fn.mode() ~= 'i' then
        refresh()
      end
    end,
  })
  refresh()
end

function M.attach(buffer)
  if vim.g.descant_inlay_hints ~= false then
    vim.lsp.inlay_hint.enable(true, { bufnr = buffer })
  end
  if vim.g.descant_code_lenses ~= false then
    show_lenses(buffer)
  end
end

return M
