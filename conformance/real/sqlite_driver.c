/* Fills a database in memory, then queries and changes it. Every row of every result is printed. */
#include <stdio.h>
#include <stdlib.h>

#include "sqlite3.h"

#define SQL(...) #__VA_ARGS__

static const char *const script[] = {
    SQL(CREATE TABLE city(id INTEGER PRIMARY KEY, name TEXT UNIQUE, x REAL, y REAL);
        CREATE TABLE person(id INTEGER PRIMARY KEY, name TEXT, city INT REFERENCES city, born TEXT, photo BLOB);
        CREATE TABLE sale(id INTEGER PRIMARY KEY, person INT, amount REAL CHECK(amount >= 0), items INT, note TEXT);
        CREATE TABLE tally(word TEXT PRIMARY KEY, n INT) WITHOUT ROWID;
        CREATE TABLE audit(sale INT, before REAL, after REAL);
        PRAGMA foreign_keys = ON;),
    SQL(WITH RECURSIVE n(i) AS (VALUES(1) UNION ALL SELECT i + 1 FROM n WHERE i < 40)
        INSERT INTO city SELECT i, printf('%c%c-%03d', char(65 + i % 26), char(97 + i * 7 % 26), i),
                                i * 37 % 101 / 8.0, i * 53 % 97 / -3.0 FROM n;
        WITH RECURSIVE n(i) AS (VALUES(1) UNION ALL SELECT i + 1 FROM n WHERE i < 1500)
        INSERT INTO person SELECT i, hex(i * 2654435761 % 1000003), 1 + i * i % 40,
                                  date('1950-01-01', '+' || (i * 7919 % 20000) || ' days'),
                                  zeroblob(i * i % 5000) FROM n;),
    NULL, /* the sales, through a prepared statement */
    SQL(CREATE INDEX sale_by_person ON sale(person, amount DESC);
        CREATE INDEX person_by_name ON person(name COLLATE NOCASE);
        CREATE INDEX large_sales ON sale(round(amount)) WHERE items > 7;
        ANALYZE;),
    SQL(SELECT count(*), sum(items), total(amount), avg(amount), min(amount), max(note) FROM sale;
        SELECT city.name, count(*), round(sum(amount), 3), count(DISTINCT person.id)
        FROM sale JOIN person ON person.id = sale.person JOIN city ON city.id = person.city
        GROUP BY city.id HAVING count(*) > 100 ORDER BY 3 DESC;
        SELECT a.name, b.name, (a.x - b.x) * (a.x - b.x) + (a.y - b.y) * (a.y - b.y) AS far
        FROM city a, city b WHERE a.id < b.id ORDER BY far, 1, 2 LIMIT 10;
        SELECT city.name, count(person.id) FROM city LEFT JOIN person ON person.city = city.id
        GROUP BY 1 ORDER BY 2, 1 LIMIT 12 OFFSET 25;
        SELECT name, born, (SELECT max(amount) FROM sale WHERE sale.person = person.id) AS best FROM person
        WHERE id IN (SELECT person FROM sale WHERE items = 9) AND name LIKE '3_3%' ORDER BY best DESC, id LIMIT 10;
        SELECT id, note, amount FROM sale ORDER BY note DESC, amount, id LIMIT 8 OFFSET 5000;
        SELECT person FROM sale WHERE amount > 995 INTERSECT SELECT id FROM person WHERE city < 12
        EXCEPT SELECT id FROM person WHERE name GLOB '*[05]' ORDER BY 1;),
    SQL(SELECT id, rank() OVER (ORDER BY items), sum(amount) OVER (ORDER BY id ROWS 3 PRECEDING),
               lag(note) OVER (PARTITION BY items ORDER BY id) FROM sale WHERE id < 600 ORDER BY id DESC LIMIT 12;
        SELECT strftime('%Y', born) / 10 AS decade, count(*), avg(julianday(born)), sum(length(photo))
        FROM person GROUP BY decade;
        SELECT key, value, type FROM json_each((SELECT json_group_object(name, json_array(x, y, id))
                                                FROM city WHERE id < 6));
        SELECT 1e308 * 10, 5e-324, 0.1 + 0.2, 9223372036854775807 + 1, -9223372036854775807 / 10, -7 % 3, 1 << 62,
               CAST('12.5e3x' AS REAL), CAST(-1e30 AS INTEGER), 3 / 0, printf('%.20e %10.4f %,d', 1 / 3.0, 2.5, 1e9);
        SELECT upper(note), substr(note, -3), replace(note, '1', 'one'), instr(note, '7'), quote(unhex('00ff'))
        FROM sale WHERE id % 3001 = 0;),
    SQL(CREATE TRIGGER watch AFTER UPDATE OF amount ON sale
        BEGIN INSERT INTO audit VALUES(old.id, old.amount, new.amount); END;
        BEGIN;
        UPDATE sale SET amount = amount * 1.0625 WHERE items BETWEEN 2 AND 3;
        SAVEPOINT careful; DELETE FROM sale WHERE person % 2; ROLLBACK TO careful;
        DELETE FROM sale WHERE id % 7 = 0;
        INSERT INTO tally SELECT substr(note, 1, 6), 1 FROM sale WHERE true ON CONFLICT DO UPDATE SET n = n + 1;
        COMMIT;
        ALTER TABLE audit RENAME COLUMN sale TO changed;
        SELECT count(changed), total(after - before) FROM audit;
        SELECT group_concat(word || '=' || n, ' ') FROM tally;),
    SQL(UPDATE sale SET amount = -1 WHERE id = 1),
    SQL(INSERT INTO person(city) VALUES(999)),
    SQL(SELECT FROM nothing at all),
    SQL(VACUUM; PRAGMA integrity_check; PRAGMA page_count;),
};

static int print_row(void *unused, int count, char **values, char **names) {
    (void)unused, (void)names;
    for (int i = 0; i < count; i++) printf("%s%c", values[i] ? values[i] : "NULL", i + 1 < count ? '|' : '\n');
    return 0;
}

static void add_sales(sqlite3 *db) {
    sqlite3_stmt *insert;
    sqlite3_exec(db, "BEGIN", NULL, NULL, NULL);
    if (sqlite3_prepare_v2(db, "INSERT INTO sale VALUES(NULL, ?, ?, ?, ?)", -1, &insert, NULL)) exit(1);
    unsigned random = 1;
    for (int i = 0; i < 10000; i++) {
        random = random * 1664525 + 1013904223;
        sqlite3_bind_int(insert, 1, 1 + (random >> 8) % 1500);
        sqlite3_bind_double(insert, 2, (random >> 12) % 100000 / 100.0);
        sqlite3_bind_int64(insert, 3, (random >> 20) % 10);
        sqlite3_bind_text(insert, 4, sqlite3_mprintf("note %x/%d", random, i), -1, sqlite3_free);
        if (sqlite3_step(insert) != SQLITE_DONE) exit(1);
        sqlite3_reset(insert);
    }
    sqlite3_finalize(insert);
    sqlite3_exec(db, "COMMIT", NULL, NULL, NULL);
}

int main(void) {
    sqlite3 *db;
    if (sqlite3_open(":memory:", &db)) return 1;
    /* With no files and no entropy, every run executes the same instructions. */
    sqlite3_test_control(SQLITE_TESTCTRL_PRNG_SEED, 1, NULL);
    sqlite3_exec(db, "PRAGMA temp_store = MEMORY", NULL, NULL, NULL);
    for (size_t i = 0; i < sizeof script / sizeof *script; i++) {
        if (!script[i]) add_sales(db);
        else if (sqlite3_exec(db, script[i], print_row, NULL, NULL)) printf("error: %s\n", sqlite3_errmsg(db));
    }
    return sqlite3_close(db);
}
