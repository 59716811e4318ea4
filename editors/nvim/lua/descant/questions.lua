-- Runs one of the server's commands on a file, and puts its questions to the user until it ends.
local paths = require('descant.paths')

local M = {}

---@type table<string, { client: vim.lsp.Client, title: string? }> by their tokens of progress
local running = {}
local calls = 0

local function show_status(line)
  -- A line that is too long would wait for a key.
  while vim.fn.strdisplaywidth(line) > math.max(vim.v.echospace, 0) do
    line = vim.fn.strcharpart(line, 1)
  end
  vim.api.nvim_echo({ { line } }, false, {})
end

vim.api.nvim_create_autocmd('LspProgress', {
  group = vim.api.nvim_create_augroup('descant.questions', {}),
  callback = function(event)
    local work, news = running[event.data.params.token], event.data.params.value
    if not work or vim.fn.mode() == 'c' then
      return
    end
    work.title = news.title or work.title
    if news.kind == 'end' then
      show_status('')
    elseif news.percentage then
      show_status(('%s: %d%% (:Descant cancel)'):format(work.title, news.percentage))
    else
      show_status(work.title .. '…')
    end
  end,
})

function M.cancel()
  for token, work in pairs(running) do
    work.client:notify('window/workDoneProgress/cancel', { token = token })
  end
end

--- Some versions of Neovim give JSON's null as vim.NIL, which counts as true.
local function without_nulls(value)
  return vim.json.decode(vim.json.encode(value), { luanil = { object = true } })
end

local function worded(choice)
  return choice.detail == '' and choice.label or ('%s  (%s)'):format(choice.label, choice.detail)
end

local function browse(choice, chosen)
  local suggested = vim.fn.fnamemodify(vim.uri_to_fname(choice.options[choice.browse]), ':~:.')
  vim.ui.input({ prompt = 'File: ', default = suggested, completion = 'file' }, function(name)
    if name and name ~= '' then
      choice.options[choice.browse] = vim.uri_from_fname(paths.named(name))
      chosen(choice.options)
    end
  end)
end

local function pick_one(prompt, question, chosen)
  vim.ui.select(question.choices, { prompt = prompt, format_item = worded }, function(choice)
    if choice and choice.browse then
      browse(choice, chosen)
    elseif choice then
      chosen(choice.options)
    end
  end)
end

--- Neovim's list takes one item, so each turns its tick and the list comes again.
local function pick_several(prompt, question, chosen)
  local go_on, values = {}, {}
  for _, choice in ipairs(question.choices) do
    vim.list_extend(values, choice.picked and choice.options[question.several] or {})
  end
  local function format_item(item)
    return item == go_on and 'Go on with those ticked'
      or (item.picked and '[x] ' or '[ ] ') .. worded(item)
  end
  local items = vim.list_extend({ go_on }, question.choices)
  vim.ui.select(items, { prompt = prompt, format_item = format_item }, function(item)
    if item == go_on and #values > 0 then
      chosen({ [question.several] = values })
    elseif item then
      item.picked = not item.picked
      vim.cmd.redraw()
      pick_several(prompt, question, chosen)
    end
  end)
end

---@param client vim.lsp.Client
---@param done fun(answer: table) is called only on success
function M.converse(client, command, uri, options, done)
  calls = calls + 1
  local token = 'descant-' .. calls
  options = vim.tbl_extend('force', options, { interactive = true, progress = token })
  local function answered(failure, answer)
    running[token] = nil
    if failure then
      vim.notify(failure.message, vim.log.levels.ERROR)
    elseif answer.ok then
      done(answer)
    elseif answer.question then
      local pick = answer.question.several and pick_several or pick_one
      pick(answer.message, answer.question, function(chosen)
        vim.cmd.redraw()
        M.converse(client, command, uri, vim.tbl_extend('force', options, chosen), done)
      end)
    else
      vim.notify(answer.message, answer.cancelled and vim.log.levels.INFO or vim.log.levels.ERROR)
    end
  end
  running[token] = { client = client }
  local params = { command = command, arguments = { uri, options } }
  client:request('workspace/executeCommand', params, function(failure, answer)
    answered(failure, answer and without_nulls(answer))
  end)
end

return M
