-- TorqueScript's functions, globals, namespaces and objects. An object is its id or its name, as it is in TorqueScript,
-- so the fields and the methods of objects come from the metatables of numbers and strings.

local host = ...
local error, getmetatable, setmetatable = error, getmetatable, setmetatable
local string, tostring, type = string, tostring, type
local byte, expect, get_field, take_method_call = string.byte, host.expect, host.get_field, host.take_method_call
local DOLLAR, CAPITAL_A, CAPITAL_Z = byte("$AZ", 1, 3)

-- Returns a table that makes each of its values when it is first read, and forgets those that are not in use.
local function cache(make)
  return setmetatable({}, {
    __mode = "v",
    __index = function(values, name)
      local value = make(expect("string", name, 2, "index"))
      values[name] = value
      return value
    end,
  })
end

local functions, methods = cache(host.function_caller), cache(host.method_caller)

local function define(name, body)
  if type(body) ~= "function" then
    error("`" .. name .. "` must be a function, not a " .. type(body) .. "; the name of a global begins with `$`")
  end
  host.define(name, body)
end

Torque = setmetatable({}, {
  __index = function(_, name)
    if type(name) == "string" and byte(name) == DOLLAR then return host.get_global(name) end
    return functions[name]
  end,
  __newindex = function(_, name, value)
    if byte(expect("string", name, 2, "index")) == DOLLAR then return host.set_global(name, value) end
    define(name, value)
  end,
})

Parent = cache(host.parent_caller)

local namespaces = cache(function(name)
  return setmetatable({}, {
    __index = function(_, method) return functions[name .. "::" .. method] end,
    __newindex = function(_, method, body) define(name .. "::" .. method, body) end,
    __call = function(_, fields, source) return host.new(name, expect("table", fields or {}, 1, name), source) end,
    __tostring = function() return name end,
  })
end)

function host.namespace(name) return namespaces[name] end

local function declarer(keyword)
  return function(class, fields, source)
    return host[keyword](tostring(class), expect("table", fields, 2, keyword), source)
  end
end

datablock, singleton = declarer("datablock"), declarer("singleton")
findObject, members, toboolean = host.find, host.members, host.is_true

function inPackage(name, definitions)
  local outer = host.swap_package(expect("string", name, 1, "inPackage"))
  local _ <close> = setmetatable({}, { __close = function() host.swap_package(outer) end })
  expect("function", definitions, 2, "inPackage")()
end

host.number_metatable = {
  __index = function(id, name)
    if take_method_call() then return methods[name] end
    return get_field(id, name)
  end,
  __newindex = host.set_field,
}
host.metatables[host.number_metatable] = true

getmetatable("").__newindex = host.set_field
getmetatable("").__index = function(reference, name)
  if take_method_call() then return string[name] or methods[name] end
  if string[name] ~= nil and not host.find(reference) then return string[name] end
  if type(name) == "string" then return get_field(reference, name) end
end

-- An unset global with a capital is the object or the namespace of that name. Other unset globals are nil, as usual.
setmetatable(_G, {
  __index = function(_, name)
    local initial = type(name) == "string" and byte(name)
    if not initial or initial < CAPITAL_A or initial > CAPITAL_Z then return nil end
    return host.find(name) or host.has_namespace(name) and namespaces[name] or nil
  end,
})
