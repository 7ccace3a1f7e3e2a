/* Runs a script that mixes calls, tables, strings, closures and floats. */
#include <stdio.h>

#include "lauxlib.h"
#include "lua.h"
#include "lualib.h"

static const char script[] =
    "local function steps(n, left, right)\n"
    "  if n == 0 then return 0 end\n"
    "  return steps(n - 1, right, left) + 1 + steps(n - 1, left, right)\n"
    "end\n"
    "print('calls', steps(16, 1, 2))\n"

    "local composite, primes = {}, 0\n"
    "for n = 2, 120000 do composite[n] = false end\n"
    "for n = 2, 120000 do\n"
    "  if not composite[n] then\n"
    "    primes = primes + 1\n"
    "    for multiple = n * n, 120000, n do composite[multiple] = true end\n"
    "  end\n"
    "end\n"
    "print('primes', primes)\n"

    "local seed = 1\n"
    "local function random(limit)\n"
    "  seed = (seed * 1103515245 + 12345) & 0x7fffffff\n"
    "  return (seed >> 8) % limit\n"
    "end\n"
    "local words = {}\n"
    "for i = 1, 6000 do words[i] = string.char(97 + random(26), 97 + random(26)):rep(1 + random(3)) .. random(9) end\n"
    "local text, counts, distinct = table.concat(words, ' '), {}, 0\n"
    "for word in text:gmatch('%a+') do\n"
    "  if not counts[word] then distinct = distinct + 1 end\n"
    "  counts[word] = (counts[word] or 0) + 1\n"
    "end\n"
    "table.sort(words, function(a, b) return #a < #b or (#a == #b and a < b) end)\n"
    "print('words', distinct, words[1], words[3000], select(2, text:gsub('(%a)%d', '%1')))\n"

    "local Point = {}\n"
    "Point.__index = Point\n"
    "function Point.new(x, y) return setmetatable({x = x, y = y}, Point) end\n"
    "function Point.__add(a, b) return Point.new(a.x + b.x, a.y + b.y) end\n"
    "function Point:squared() return Point.new(self.x * self.x - self.y * self.y, 2 * self.x * self.y) end\n"
    "local inside = 0\n"
    "for row = -12, 12 do\n"
    "  for column = -24, 8 do\n"
    "    local c = Point.new(column / 12, row / 12)\n"
    "    local z, rounds = c, 0\n"
    "    while rounds < 40 and z.x * z.x + z.y * z.y < 4 do z, rounds = z:squared() + c, rounds + 1 end\n"
    "    inside = inside + rounds\n"
    "  end\n"
    "end\n"
    "print('objects', inside)\n"

    "local area = 0.0\n"
    "for i = 1, 200000 do\n"
    "  local x = (i - 0.5) / 200000\n"
    "  area = area + 4 / (1 + x * x)\n"
    "end\n"
    "print('floats', string.format('%.9f', area / 200000))\n"

    "local next_square, sum = coroutine.wrap(function() for i = 1, 5000 do coroutine.yield(i * i) end end), 0\n"
    "for _ = 1, 5000 do sum = sum + next_square() end\n"
    "print('coroutines', sum, pcall(error, 'caught'))\n";

int main(void) {
    lua_State *state = luaL_newstate();
    const luaL_Reg libraries[] = {
        {LUA_GNAME, luaopen_base},
        {LUA_COLIBNAME, luaopen_coroutine},
        {LUA_STRLIBNAME, luaopen_string},
        {LUA_TABLIBNAME, luaopen_table},
    };
    for (size_t i = 0; i < sizeof libraries / sizeof *libraries; i++) {
        luaL_requiref(state, libraries[i].name, libraries[i].func, 1);
    }
    int has_failed = luaL_dostring(state, script);
    if (has_failed) puts(lua_tostring(state, -1));
    lua_close(state);
    return has_failed;
}
