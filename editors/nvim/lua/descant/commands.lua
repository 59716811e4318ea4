-- :Descant and its sub-commands.
local files = require('descant.files')
local server = require('descant.server')
local song = require('descant.song')

local M = {}

---@class descant.Call
---@field argument string what follows the sub-command's name, or ''
---@field bang boolean

---@class descant.Subcommand
---@field run fun(call: descant.Call)
---@field complete? fun(typed: string): string[] only one that has this takes an argument

local function forceable(command)
  return {
    run = function(call)
      song.execute(command, { force = call.bang or nil })
    end,
  }
end

local function playing(part)
  return {
    run = function()
      song.execute('descant.play', function(client)
        return { [part] = vim.lsp.util.make_position_params(0, client.offset_encoding).position }
      end)
    end,
  }
end

local function stop()
  for _, client in ipairs(vim.lsp.get_clients({ name = 'descant' })) do
    client:exec_cmd({ title = 'Stop', command = 'descant.stop' })
  end
end

local function restart()
  local problem = server.problem()
  if problem then
    return song.warn(problem)
  end
  server.restart()
end

---@type table<string, descant.Subcommand>
local subcommands = {
  build = forceable('descant.build'),
  cancel = files.cancel,
  compare = files.compare,
  export = files.export,
  import = files.import,
  new = require('descant.new'),
  open = forceable('descant.open'),
  play = playing('position'),
  preview = { run = require('descant.preview').open },
  pull = {
    run = function()
      song.execute('descant.pull')
    end,
  },
  rename = require('descant.rename'),
  restart = { run = restart },
  restore = files.restore,
  section = playing('section'),
  show = files.show,
  stop = { run = stop },
  transpose = { run = require('descant.transpose').run },
}

local function names_from(typed)
  local names = vim.tbl_filter(function(name)
    return vim.startswith(name, typed)
  end, vim.tbl_keys(subcommands))
  table.sort(names)
  return names
end

---@param typed string the word at the cursor
---@param line string the command line up to the cursor
function M.complete(typed, line)
  local name = line:match('%f[%a]D%a*!?%s+(%S+)%s')
  if not name then
    return names_from(typed)
  end
  local subcommand = subcommands[name]
  return subcommand and subcommand.complete and subcommand.complete(typed) or {}
end

function M.run(typed, bang)
  local name, argument = vim.trim(typed):match('^(%S*)%s*(.*)$')
  local subcommand = subcommands[name]
  if not subcommand then
    return song.warn(':Descant takes one of: ' .. table.concat(names_from(''), ', '))
  end
  if argument ~= '' and not subcommand.complete then
    return song.warn((':Descant %s takes nothing after it.'):format(name))
  end
  subcommand.run({ argument = argument, bang = bang })
end

return M
