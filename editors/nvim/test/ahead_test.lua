-- The way back from a project to its song: warnings, pull, conflicts and renaming.
local t = dofile(vim.fs.dirname(arg[0]) .. '/harness.lua')

local folder = vim.fn.tempname() .. '/私の songs'
local project = folder .. '/a.svp'
vim.fn.mkdir(folder, 'p')
vim.fn.writefile({ '[朝]', 'lead: C4=あ D4=さ E4=だ G4=よ |' }, folder .. '/a.song')

local notices = {}
vim.notify = function(message)
  table.insert(notices, message)
end
vim.lsp.handlers['window/showMessage'] = function(_, params)
  vim.notify(params.message)
end

local function told(text)
  t.eventually(text, function()
    return table.concat(notices, '\n'):find(text, 1, true)
  end)
  notices = {}
end

local function read(path)
  return vim.json.decode(table.concat(vim.fn.readfile(path), '\n'))
end

local function pitches(path)
  return vim.tbl_map(function(note)
    return note.pitch
  end, read(path).tracks[1].mainGroup.notes)
end

--- Saves the project by renaming, with new pitches for some of its notes.
local function save_project(changes)
  local saved = read(project)
  for number, pitch in pairs(changes) do
    saved.tracks[1].mainGroup.notes[number].pitch = pitch
  end
  vim.fn.writefile({ vim.json.encode(saved) }, folder .. '/saving')
  assert(vim.uv.fs_rename(folder .. '/saving', project))
end

local function shows(expected)
  t.eventually(vim.inspect(expected), function()
    local marked = vim.tbl_map(function(found)
      local line = vim.fn.getline(found.lnum + 1)
      return found.code .. ' ' .. line:sub(found.col + 1, found.end_col)
    end, vim.diagnostic.get(0))
    return vim.deep_equal(marked, expected)
  end)
end

local function notes_are(expected)
  t.eventually(expected, function()
    return vim.fn.getline(2) == expected
  end)
end

local function fix(note, title)
  vim.fn.cursor(1, 1)
  assert(vim.fn.search(note) > 0)
  vim.lsp.buf.code_action({
    apply = true,
    filter = function(action)
      return action.title == title
    end,
  })
end

--- Ends the undo step, as a key that the user presses does.
local function set_line(number, text)
  vim.fn.setline(number, text)
  vim.o.undolevels = vim.o.undolevels
end

t.step('a saved project shows on its notes', function()
  vim.cmd.edit(vim.fn.fnameescape(folder .. '/a.song'))
  t.eventually('the server', function()
    return vim.lsp.get_clients({ name = 'descant', bufnr = 0 })[1]
  end)
  vim.cmd('Descant build')
  told('Wrote a.svp')
  save_project({ [2] = 65, [4] = 69 })
  shows({ 'project-ahead D4', 'project-ahead G4' })
  t.equal(vim.diagnostic.get(0)[1].message, 'Bar 1: the project has F4; the text has D4.')
  t.eventually('the lens', function()
    return vim.inspect(vim.lsp.codelens.get(0)):find("Pull the project's changes", 1, true)
  end)
end)

t.step(':Descant pull edits unsaved text, and one undo takes it all back', function()
  set_line(1, '[朝] # not saved')
  vim.cmd('Descant pull')
  notes_are('lead: C4=あ F4=さ E4=だ A4=よ |')
  shows({})
  vim.cmd('silent undo')
  t.equal(vim.fn.getline(1, 2), { '[朝] # not saved', 'lead: C4=あ D4=さ E4=だ G4=よ |' })
  shows({ 'project-ahead D4', 'project-ahead G4' })
end)

t.step('the quick fix pulls', function()
  fix('D4', "Pull the project's changes")
  notes_are('lead: C4=あ F4=さ E4=だ A4=よ |')
  shows({})
end)

t.step('two conflicts are settled one by one', function()
  set_line(2, 'lead: B3=あ F4=さ G4=だ A4=よ |')
  save_project({ [1] = 62, [3] = 60 })
  shows({ 'project-conflict B3', 'project-conflict G4' })
  fix('B3', "Take the project's")
  notes_are('lead: D4=あ F4=さ G4=だ A4=よ |')
  shows({ 'project-conflict G4' })
  fix('G4', "Take the text's")
  told('Updated a.svp')
  shows({})
  t.equal(pitches(project), { 62, 65, 67, 69 })
end)

t.step(':Descant rename replaces no file', function()
  vim.fn.writefile({ 'other' }, folder .. '/b.song')
  vim.cmd('Descant rename b')
  told('exists already, so nothing was renamed')
  t.equal(vim.fn.readfile(folder .. '/b.song'), { 'other' })
end)

t.step(':Descant rename takes the project along, and the song stays watched', function()
  vim.ui.select = function(choices, _, chosen)
    chosen(choices[1], 1)
  end
  vim.fn.inputlist = function()
    return 1
  end
  vim.cmd('Descant rename 朝 の歌')
  told('The project is now 朝 の歌.svp')
  project = folder .. '/朝 の歌.svp'
  t.equal(vim.fn.expand('%:t'), '朝 の歌.song')
  t.equal(vim.fn.readfile(folder .. '/朝 の歌.song')[2], 'lead: D4=あ F4=さ G4=だ A4=よ |')
  t.equal(vim.fn.glob(folder .. '/a.*', true, true), {})
  save_project({ [1] = 60 })
  shows({ 'project-ahead D4' })
end)

--- As another program would, without Neovim's noticing.
local function write_behind_its_back(lines)
  local path = vim.api.nvim_buf_get_name(0)
  local later = vim.uv.fs_stat(path).mtime.sec + 5
  vim.fn.writefile(lines, path)
  assert(vim.uv.fs_utime(path, later, later))
end

t.step('a command works on the file as another program left it', function()
  write_behind_its_back({ '[朝]', 'lead: C4=あ F4=さ G4=だ B4=よ |' })
  vim.cmd('Descant build')
  told('Updated 朝 の歌.svp')
  t.equal(pitches(project), { 60, 65, 67, 71 })
end)

t.step('a rename keeps a newer file, and a build on save does not take the project’s place', function()
  local client = vim.lsp.get_clients({ name = 'descant', bufnr = 0 })[1]
  client.settings = { descant = { buildOnSave = true } }
  client:notify('workspace/didChangeConfiguration', { settings = client.settings })
  save_project({ [2] = 64 })
  shows({ 'project-ahead F4' })
  write_behind_its_back({ '[朝] # newer', 'lead: C4=あ F4=さ G4=だ B4=よ |' })
  vim.fn.chdir(folder)
  vim.cmd('Descant rename old/%:t:r 100%')
  told('The project is now old/朝 の歌 100%.svp')
  project = vim.fn.expand('%:p:r') .. '.svp'
  t.equal(vim.fs.basename(project), '朝 の歌 100%.svp')
  t.equal(vim.fn.readfile(vim.fn.expand('%'))[1], '[朝] # newer')
  t.equal(pitches(project), { 60, 64, 67, 71 })
  shows({ 'project-ahead F4' })
end)

t.step('a song that can not be saved is not renamed', function()
  local path = vim.api.nvim_buf_get_name(0)
  local saved = vim.fn.readfile(path)
  vim.bo.fileencoding = 'cp932'
  set_line(1, '[바다]')
  vim.cmd('Descant rename c')
  told('not saved, and so not renamed')
  t.equal({ vim.api.nvim_buf_get_name(0), vim.fn.readfile(path) }, { path, saved })
end)
