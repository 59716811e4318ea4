-- Real keystrokes, sent to a second Neovim with its own completion on: the text must stay as typed.
-- With EVERY_SONG=1, all the examples are typed too.
local here = vim.fs.dirname(vim.fs.abspath(arg[0]))
local t = dofile(here .. '/harness.lua')

local child = vim.fn.jobstart(
  { vim.v.progpath, '--embed', '--headless', '-i', 'NONE', '-u', here .. '/init.lua' },
  { rpc = true }
)

local function run(code, ...)
  return vim.rpcrequest(child, 'nvim_exec_lua', code, { ... })
end

local function press(keys)
  vim.rpcrequest(child, 'nvim_input', keys)
end

local function text()
  return table.concat(run('return vim.api.nvim_buf_get_lines(0, 0, -1, true)'), '\n')
end

--- Waits until the server has answered all that the keys so far have asked.
local function settle()
  run([[
    local document = { textDocument = vim.lsp.util.make_text_document_params() }
    vim.lsp.get_clients()[1]:request_sync('textDocument/foldingRange', document, 20000)
  ]])
end

local SPEEDS = {
  { 'at once', function() end },
  { 'fast', function() vim.wait(3) end },
  -- Neovim asks 25 ms after a trigger character.
  { 'slowly', function() vim.wait(30); settle() end },
}

local function type_in(typed, pause)
  for _, key in ipairs(vim.fn.split(typed, [[\zs]])) do
    press(({ ['<'] = '<lt>', ['\n'] = '<CR>' })[key] or key)
    pause()
  end
end

local function start_afresh()
  press('<Esc><Esc><Cmd>lua vim.snippet.stop()<CR>gg"_dGi')
  t.equal(text(), '')
end

local function offers(label)
  t.eventually('the offer of ' .. label, function()
    return vim.iter(run('return vim.fn.complete_info({ "items" }).items')):any(function(item)
      return item.abbr == label
    end)
  end)
end

local function accept_first(label)
  press('<C-x><C-o>')
  offers(label)
  press('<C-n><C-y>')
end

local function new_song()
  return vim.fn.tempname() .. '.song'
end

local function is_invited()
  local hint = run('return vim.lsp.inlay_hint.get({ bufnr = 0 })')[1]
  return hint and hint.inlay_hint.label:find('take the suggestion')
end

t.step('an empty song invites, and is no error', function()
  run(
    [[
    vim.o.shortmess = vim.o.shortmess .. 'c'
    vim.api.nvim_create_autocmd('LspAttach', {
      group = vim.api.nvim_create_augroup('user', {}),
      callback = function(event)
        vim.lsp.completion.enable(true, event.data.client_id, event.buf, { autotrigger = true })
      end,
    })
    vim.cmd.edit(...)
  ]],
    new_song()
  )
  t.eventually('a diagnostic', function()
    return #run('return vim.diagnostic.get(0)') > 0
  end)
  t.equal(run('return vim.diagnostic.get(0)[1].severity'), vim.diagnostic.severity.HINT)
  t.eventually('the invitation', is_invited)
end)

local ENDINGS = {
  'key: C',
  'key:',
  '[Verse]',
  'chords: C | F | D',
  'lead: C4 D4:1',
  'lead: C4:.5 F4{scoop}',
  'lyrics: 空(そら)へ "the line',
  '  # sad :(',
}

local songs = { 'yudachi.song' }
local examples = here .. '/../../../examples/'
if vim.env.EVERY_SONG then
  songs = vim.fn.readdir(examples, function(name)
    return vim.endswith(name, '.song')
  end)
end

for _, speed in ipairs(SPEEDS) do
  local name, pause = unpack(speed)
  t.step('Enter and Tab leave what is complete, ' .. name, function()
    start_afresh()
    local typed = table.concat(ENDINGS, '\n') .. '\n' .. table.concat(ENDINGS, '\t\n')
    type_in(typed, pause)
    t.equal(text(), typed)
  end)

  for _, song in ipairs((name ~= 'slowly' or vim.env.EVERY_SONG) and songs or {}) do
    t.step(song .. ' comes out whole, ' .. name, function()
      start_afresh()
      local typed = table.concat(vim.fn.readfile(examples .. song), '\n')
      type_in(typed, pause)
      t.equal(text(), typed)
    end)
  end
end

t.step('Enter leaves a chord while its list is showing', function()
  start_afresh()
  press('chords: C | F | D<C-x><C-o>')
  offers('Dm')
  press('<CR>')
  t.equal(text(), 'chords: C | F | D\n')
end)

t.step('an offer with a space in it is accepted whole', function()
  start_afresh()
  press('voice lead: "Kasane')
  accept_first('Kasane Teto')
  press('<CR>[Ver')
  accept_first('Verse 1')
  t.equal(text(), 'voice lead: "Kasane Teto"\n[Verse 1]')
end)

t.step('Tab walks through the song snippet', function()
  start_afresh()
  press('song')
  accept_first('song')
  -- Neovim selects a field by keys of its own, which wait behind any that have been sent already.
  t.eventually('the first field', function()
    return run('return vim.fn.mode()') == 's'
  end)
  type_in('Rain\tG\t96\tVerse\tG | D\tG4 B4:1\tone more line', SPEEDS[3][2])
  t.equal(
    text(),
    'title: Rain\nkey: G\ntempo: 96\n\n[Verse]\nchords: G | D\nlead:   G4 B4:1\nlyrics: one more line\n'
  )
end)

t.step('the menu opens by itself for one who has asked for that', function()
  start_afresh()
  press('style:')
  offers('jazz')
end)

t.step('snippets expand with no set-up of completion', function()
  press('<Esc><Esc>')
  run('vim.api.nvim_del_augroup_by_name("user"); vim.cmd.edit({ ..., bang = true })', new_song())
  t.eventually('the invitation', is_invited)
  press('isong')
  accept_first('song')
  t.eventually('the snippet', function()
    return vim.startswith(text(), 'title: New song')
  end)
end)

vim.fn.jobstop(child)
