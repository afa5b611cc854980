-- The base library and coroutines, changed so that they reach no file and cannot catch an exceeded limit.

local host = ...
local error, rawget, select, tostring, type = error, rawget, select, tostring, type
local tointeger, tonumber, concat = math.tointeger, tonumber, table.concat
local check_caught, on_caught, weigh = host.check_caught, host.on_caught, host.weigh
local check_call, long_strings, metatables = host.check_call, host.long_strings, host.metatables

dofile, loadfile = nil, nil

local function refuse(position, name, problem)
  error("bad argument #" .. position .. " to '" .. name .. "' (" .. problem .. ")")
end
host.refuse = refuse

local function expect(kind, value, position, name)
  if type(value) ~= kind then refuse(position, name, kind .. " expected, got " .. type(value)) end
  return value
end
host.expect = expect

function host.text(value, position, name)
  return type(value) == "number" and tostring(value) or expect("string", value, position, name)
end

function host.integer(value, position, name, default)
  if value == nil and default then return default end
  local number = expect("number", tonumber(weigh(value)) or value, position, name)
  return tointeger(number) or refuse(position, name, "number has no integer representation")
end

-- Pays for some values, none of which is longer than a string that has been paid for, and returns them.
-- Using `...` costs a step for each.
local function weigh_all(...)
  if long_strings.exists then
    local values = { ... }
    for index = 1, select("#", ...) do weigh(values[index]) end
  end
  return ...
end
host.weigh_all = weigh_all

-- Returns a function that pays for the arguments and the result of one of Lua's own. Calling that through a table keeps
-- Lua from naming it, so that the message handler can.
function host.paying(original)
  local call, key = { original }, 1
  return function(...) return weigh(call[key](weigh_all(...))) end
end

_G.tonumber, rawequal = host.paying(tonumber), host.paying(rawequal)

local originals = { rawget = rawget, rawset = rawset, setmetatable = setmetatable }

function _G.rawget(table, key) return (originals.rawget(table, weigh(key))) end

function rawset(table, key, value)
  if key == "__call" then check_call(table, value) end
  return (originals.rawset(table, weigh(key), value))
end

-- A finalizer runs at no particular time, even after its job has ended, and Lua ignores its errors.
function setmetatable(table, ...)
  local metatable = ...
  if type(metatable) == "table" then
    metatables[metatable] = true
    check_call(metatable, rawget(metatable, "__call"))
    if rawget(metatable, "__gc") ~= nil then error("`__gc` is not available") end
  end
  return (originals.setmetatable(table, ...))
end

local function joined(separator, ...)
  local texts = { ... }
  for index = 1, select("#", ...) do texts[index] = weigh(tostring(texts[index])) end
  return weigh(concat(texts, separator))
end

function print(...) host.print(false, joined("\t", ...)) end

function warn(...)
  local message = joined("", ...)
  -- Warnings are always on.
  if message ~= "@on" and message ~= "@off" then host.print(true, message) end
end

originals.collectgarbage = collectgarbage

function collectgarbage(option)
  if option == "count" or option == "isrunning" or option == "stop" or option == "restart" then
    return originals.collectgarbage(option)
  elseif option ~= nil and option ~= "collect" and option ~= "step" then
    refuse(1, "collectgarbage", "the option '" .. tostring(option) .. "' is not available")
  end
  host.collect_garbage()
  return option == "step" or 0
end

originals.randomseed = math.randomseed
math.randomseed(0)

-- Without a seed, Lua would take one from the clock.
function math.randomseed(...)
  if select("#", ...) == 0 then return originals.randomseed(0) end
  return originals.randomseed(...)
end

-- Protected calls

local protected_call = xpcall

local function checked(succeeded, ...)
  if succeeded then return true, ... end
  return false, check_caught((...))
end

local function pcall(f, ...) return checked(protected_call(f, on_caught, ...)) end
_G.pcall = pcall

function xpcall(f, handler, ...)
  expect("function", handler, 2, "xpcall")
  return checked(protected_call(f, function(thrown)
    local value, is_fatal = on_caught(thrown)
    if is_fatal then return value end
    return handler(value)
  end, ...))
end

local function read_all(reader)
  local pieces = {}
  for piece in reader do
    if type(piece) ~= "string" then error("reader function must return a string") end
    if piece == "" then break end
    pieces[#pieces + 1] = weigh(piece)
  end
  return weigh(concat(pieces))
end

function load(chunk, name, mode, ...)
  host.require_eval()
  if type(chunk) == "function" then
    local succeeded, result = pcall(read_all, chunk)
    if not succeeded then return nil, result end
    chunk = result
  end
  if mode == "b" then return nil, "binary chunks are not available" end
  local environment = select("#", ...) > 0 and expect("table", ..., 4, "load") or nil
  local loaded, message = host.load(host.text(chunk, 1, "load"), host.text(name or "<load>", 2, "load"), environment)
  if loaded then return loaded end
  return nil, message
end

-- Coroutines

local close, create, resume = coroutine.close, coroutine.create, coroutine.resume

local function results_or_error(succeeded, ...)
  if succeeded then return ... end
  host.pass_on()
  error((...), 0)
end

local function ended(succeeded, ...)
  if succeeded then return ... end
  error(check_caught((...)), 0)
end

-- The body runs under the message handler, which records an error's backtrace before the stack is unwound.
local function new_coroutine(body, name)
  expect("function", body, 1, name)
  return create(function(...) return ended(protected_call(body, host.handler, ...)) end)
end

local function switched_back(suspended, ...)
  host.resume_to(suspended)
  return checked(...)
end

local function switch_to(thread, ...)
  expect("thread", thread, 1, "resume")
  return switched_back(host.suspend(), resume(thread, ...))
end
coroutine.resume = switch_to

function coroutine.create(body) return new_coroutine(body, "create") end

function coroutine.wrap(body)
  local thread = new_coroutine(body, "wrap")
  return function(...) return results_or_error(switch_to(thread, ...)) end
end

local status = coroutine.status

function coroutine.close(thread)
  local state = status(expect("thread", thread, 1, "close"))
  if state == "running" or state == "normal" then error("cannot close a " .. state .. " coroutine") end
  return switched_back(host.suspend(), close(thread))
end
