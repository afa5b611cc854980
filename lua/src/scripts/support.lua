-- The functions that rewritten code calls, in the order of the rewriter's header. This script alone is not rewritten.
--
-- Like the other scripts, it copies what it uses into locals, because Lua code can change any global. The scripts share
-- their own functions with each other through `host`.

local host = ...
local error, getmetatable, rawget, select = error, getmetatable, rawget, select
local setmetatable, tostring, type, xpcall = setmetatable, tostring, type, xpcall
local long_length, pay_for_string = host.long_length, host.pay_for_string

-- Pays for a value if it is a long string, and returns it.
local function weigh(value)
  if type(value) == "string" and #value >= long_length then pay_for_string(#value) end
  return value
end
host.weigh = weigh

local function quoted(name) return name ~= "" and " ('" .. name .. "')" or "" end

-- Receives the object of a method call, directly before Lua looks the method up.
local is_method_call = false
local function receiver(object, name)
  local kind = type(object)
  if kind == "number" or kind == "string" then
    is_method_call = true
  elseif object == nil then
    error("attempt to call a method of a nil value" .. quoted(name))
  end
  return object
end

-- Returns whether the running `__index` was asked for a method rather than a field.
function host.take_method_call()
  local was_method_call = is_method_call
  is_method_call = false
  return was_method_call
end

-- Returns what `name` stands for in `function name:method()` and in `Name{}`, given the value of that variable.
local function owner(value, name)
  local kind = type(value)
  if kind == "number" or kind == "string" then return host.namespace(host.name_of(value)) end
  if value == nil then return host.namespace(name) end
  return value
end

local function same(...) return ... end

-- Is closed before a variable of the script is, so that it sees an error which that `__close` might replace.
local watch = setmetatable({}, { __close = function(_, thrown) host.check_caught(thrown) end })

-- Receives the values of a generic `for`, and puts the one that the loop closes under watch.
local function iterate(step, subject, control, closing)
  return step, subject, control, closing and setmetatable({}, {
    __close = function(_, thrown)
      local _ <close> = closing
      if thrown ~= nil then
        host.check_caught(thrown)
        host.pass_on()
        error(thrown, 0)
      end
    end,
  })
end

-- Returns the values that a file's locals had before a reload, or else their initial values.
local function restore(current, initial) return (current or initial)() end

-- The tables that are in use as metatables.
local metatables = setmetatable({ [getmetatable("")] = true }, { __mode = "k" })
host.metatables = metatables

-- Receives a table and the `__call` that it is about to get. Lua follows one that is not a function in a loop that
-- nothing can stop. A table that has a metatable may pass the value on through `__newindex`.
local function check_call(table, call)
  if call ~= nil and type(call) ~= "function" and (metatables[table] or getmetatable(table) ~= nil) then
    error("`__call` must be a function")
  end
end
host.check_call = check_call

-- Fails for an assignment to an index of nil or false, whose name Lua no longer knows.
local function refuse_index(value, name) error("attempt to index a " .. type(value) .. " value" .. quoted(name)) end

-- The message handler for an error that will end a coroutine or a call into Lua.
function host.handler(thrown)
  is_method_call = false
  local metatable, text = type(thrown) == "table" and getmetatable(thrown), nil
  if type(thrown) == "number" or type(metatable) == "table" and rawget(metatable, "__tostring") then
    local succeeded, result = xpcall(tostring, host.on_caught, thrown)
    text = succeeded and result or nil
  end
  return (host.on_uncaught(thrown, text))
end

return host.spend, host.long_strings, weigh, select, receiver, owner, same, watch, iterate, restore,
  check_call, refuse_index
