-- A session with the real language server, which must be on the PATH.
local t = dofile(vim.fs.dirname(arg[0]) .. '/harness.lua')

local folder = vim.fn.tempname() .. '/私の songs'
local song, project = folder .. '/朝 の歌.song', folder .. '/朝 の歌.svp'
vim.fn.mkdir(folder, 'p')
vim.fn.writefile({ '[朝]', 'lead: C4=あ E4=さ G4=だ | C5:4=よ |' }, song)

local notices = {}
vim.notify = function(message)
  table.insert(notices, message)
end

local function press(keys)
  vim.api.nvim_feedkeys(vim.keycode(keys), 'mtx', false)
end

local function errors()
  return vim.diagnostic.get(0, { severity = vim.diagnostic.severity.ERROR })
end

local function client()
  return vim.lsp.get_clients({ name = 'descant', bufnr = 0 })[1]
end

local function health()
  vim.cmd('silent checkhealth descant')
  local report
  t.eventually('the report', function()
    report = table.concat(vim.api.nvim_buf_get_lines(0, 0, -1, true), '\n')
    return report:find('The language server is')
  end)
  vim.cmd.bwipeout()
  return report
end

local function built()
  t.eventually('the project', function()
    return vim.uv.fs_stat(project)
  end)
  return vim.json.decode(table.concat(vim.fn.readfile(project), '\n'))
end

t.step('a missing program is explained', function()
  local path = vim.env.PATH
  vim.env.PATH = folder
  vim.cmd.edit(vim.fn.fnameescape(song))
  assert(notices[1]:find('uv tool install .', 1, true), notices[1])
  assert(health():find('ERROR The program "descant" was not found'))
  vim.env.PATH = path
end)

t.step('a short bar is an error, at its place among kana', function()
  vim.cmd('Descant restart')
  t.eventually('an error', function()
    return #errors() > 0
  end)
  local found = errors()[1]
  local marked = vim.api.nvim_buf_get_text(0, found.lnum, found.col, found.end_lnum, found.end_col, {})
  t.equal({ #errors(), found.code, marked }, { 1, 'short-bar', { 'C4=あ E4=さ G4=だ |' } })
end)

t.step('its fix mends it', function()
  vim.ui.select = function(items, options, choose)
    choose(vim.iter(items):find(function(item)
      return options.format_item(item):find('Fill the bar with a rest')
    end))
  end
  press('2G0fCgra')
  t.eventually('the error to go', function()
    return #errors() == 0
  end)
  t.equal(vim.fn.getline(2), 'lead: C4=あ E4=さ G4=だ r | C5:4=よ |')
end)

t.step('a word is completed', function()
  vim.o.completeopt = 'menuone'
  vim.o.showmode = false
  vim.opt.shortmess:append('c')
  vim.keymap.set('i', '<F2>', function()
    t.eventually('the menu', function()
      return vim.fn.pumvisible() == 1
    end)
    for at, item in ipairs(vim.fn.complete_info({ 'items' }).items) do
      if vim.startswith(item.word, 'tempo') then
        return vim.api.nvim_select_popupmenu_item(at - 1, true, false, {})
      end
    end
  end)
  press('ggOtemp<C-x><C-o><F2><Ignore><C-y><Esc>')
  assert(vim.fn.getline(1):find('^tempo:'), vim.fn.getline(1))
  vim.fn.setline(1, 'tempo: 90')
end)

t.step('hints and lenses are shown', function()
  vim.cmd.doautocmd('TextChanged')
  t.eventually('a hint', function()
    return #vim.lsp.inlay_hint.get({ bufnr = 0 }) > 0
  end)
  t.eventually('a lens', function()
    return #vim.lsp.codelens.get(vim.lsp.codelens.enable and { bufnr = 0 } or 0) > 0
  end)
end)

t.step('the cursor and the lens choose what is played, and :Descant stop ends it', function()
  -- The answer names the beats even where there is no audio device.
  local answers = {}
  client().handlers['workspace/executeCommand'] = function(_, result, context)
    if context.params.command == 'descant.play' then
      table.insert(answers, result)
    end
  end
  local function played(start)
    local before = #answers
    start()
    vim.cmd('Descant stop')
    t.eventually('the playing to end', function()
      return #answers > before
    end)
    local answer = answers[#answers]
    assert(answer.ok or answer.message:find('no audio device'), answer.message)
    return answer.beats
  end
  t.equal(played(function() press('3G0fG:Descant play<CR>') end), { 2, 8 })
  t.equal(played(function() vim.cmd('Descant section') end), { 0, 8 })

  local lenses = client():request_sync('textDocument/codeLens', {
    textDocument = vim.lsp.util.make_text_document_params(),
  }, 20000).result
  local lens = vim.iter(lenses):find(function(each)
    return each.command.title == 'Play'
  end)
  t.equal(lens.range.start.line, 1)
  t.equal(played(function() client():exec_cmd(lens.command) end), { 0, 8 })
end)

t.step(':Descant build writes the project, with the unsaved changes', function()
  vim.cmd('Descant build')
  local written = built()
  local notes = vim.tbl_map(function(note)
    return note.pitch .. note.lyrics
  end, written.tracks[1].mainGroup.notes)
  t.equal(notes, { '60あ', '64さ', '67だ', '72よ' })
  t.equal(written.time.tempo[1].bpm, 90)
end)

t.step(':Descant! build replaces a file that is not its own', function()
  vim.fn.writefile({ '{}' }, project)
  vim.cmd('Descant! build')
  t.eventually('the new project', function()
    return vim.fn.getfsize(project) > 3
  end)
end)

t.step('a restarted server has the new settings, and builds on save', function()
  local before = client().id
  vim.fn.delete(project)
  vim.lsp.config('descant', { settings = { descant = { buildOnSave = true } } })
  vim.cmd('Descant restart')
  t.eventually('a new server', function()
    return client() and client().id ~= before
  end)
  vim.cmd('silent write')
  t.equal(#built().tracks, 1)
end)

t.step(':checkhealth finds nothing wrong', function()
  local report = health()
  assert(report:find('OK descant %d') and report:find('OK The language server is running'), report)
  assert(not report:find('ERROR') and not report:find('WARNING'), report)
end)
