-- Proofline's line hook for Lua 5.4. It counts the lines that run, and writes them in LuaCov's stats format.
--
--   lua proofline.lua TEST [ARGS]    runs TEST under the hook
--   dofile("proofline.lua")          starts the hook inside another runner; the counts are written as Lua ends
--
-- They go to $PROOFLINE_COVERAGE, or else to luacov.stats.out.

-- Taken now: a test may replace any of them.
local getinfo, sethook, open, stderr, exit = debug.getinfo, debug.sethook, io.open, io.stderr, os.exit
local create, wrap, concat, sort, pairs = coroutine.create, coroutine.wrap, table.concat, table.sort, pairs

local output = os.getenv("PROOFLINE_COVERAGE") or "luacov.stats.out"
local test_file = os.getenv("PROOFLINE_TEST_FILE")
local own_source = getinfo(1, "S").source

local files = {}
local is_loading, was_called_on_load = false, false

local function is_test_code(path)
  if path:sub(-#test_file) == test_file then return true end
  for folder in path:gmatch("([^/\\]+)[/\\]") do
    if folder == "ucases" or folder == "test" or folder == "tests" or folder == "spec" then return true end
  end
  return false
end

-- False for code that is not from a file.
local function file_of(source)
  local file = files[source]
  if file == nil then
    local path = source:match("^@(.*)")
    file = path ~= nil and source ~= own_source
      and { path = path, is_test = not test_file or is_test_code(path), ran = {}, on_load = {} }
    files[source] = file
  end
  return file
end

-- Whether the running function was reached from a module's top level, and not from a test.
local function is_under_a_load()
  for level = 4, math.huge do
    local info = getinfo(level, "S")
    if not info then return false end
    local file = file_of(info.source)
    if file and (file.is_test or info.what == "main") then return not file.is_test end
  end
end

local function on_line(_, line)
  local info = getinfo(2, "S")
  local file = file_of(info.source)
  if not file then return end
  local counts = file.ran
  if file.is_test then
    is_loading = false
  elseif info.what == "main" then
    is_loading = true
    file.on_load[line] = (file.on_load[line] or 0) + 1
  elseif is_loading then
    -- A function that a module calls as it loads is covered, but no test has entered it.
    is_loading = is_under_a_load()
    if is_loading then counts, was_called_on_load = file.on_load, true end
  end
  counts[line] = (counts[line] or 0) + 1
end

local function write(path, which)
  local records = {}
  for _, file in pairs(files) do
    local counts, last, numbers = file and file[which] or {}, 0, {}
    for line in pairs(counts) do
      if line > last then last = line end
    end
    for line = 1, last do numbers[line] = counts[line] or 0 end
    -- The format has no way to write a line break in a path.
    if last > 0 then
      records[#records + 1] = last .. ":" .. file.path:gsub("[\r\n]", "?") .. "\n" .. concat(numbers, " ") .. "\n"
    end
  end
  sort(records)
  -- The exit code must stay the test's own.
  local handle, problem = open(path, "w")
  if not handle then return stderr:write("proofline.lua: ", problem, "\n") end
  handle:write(concat(records))
  handle:close()
end

local is_saved = false
local function save()
  if is_saved then return end
  is_saved = true
  sethook()
  write(output, "ran")
  if was_called_on_load then write(output .. ".loading", "on_load") end
end

-- A hook is for one coroutine, so each new one gets it too.
function coroutine.create(body)
  local thread = create(body)
  sethook(thread, on_line, "l")
  return thread
end

function coroutine.wrap(body)
  if type(body) ~= "function" then return wrap(body) end
  return wrap(function(...)
    sethook(on_line, "l")
    return body(...)
  end)
end

function os.exit(...)
  save()
  return exit(...)
end

-- Lua collects this as it closes, also after an error.
debug.getregistry().proofline = setmetatable({}, { __gc = save })
sethook(on_line, "l")

if arg and own_source == "@" .. tostring(arg[0]) then
  if not arg[1] then
    stderr:write("Usage: lua proofline.lua TEST [ARGS]\n")
    exit(2)
  end
  -- The test sees the arguments that it would have had on its own.
  table.move(arg, 1, #arg + 1, 0)
  local test, problem = loadfile(arg[0])
  if not test then error(problem, 0) end
  return test(table.unpack(arg))
end
