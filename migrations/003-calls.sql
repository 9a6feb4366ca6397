-- These tables are built on first use after a change, never in a hook.

CREATE TABLE import_targets (id INTEGER PRIMARY KEY, target TEXT NOT NULL);

CREATE VIEW imports AS
  SELECT i.id, f.id AS file_id, f.path AS file, f.folder AS package, f.is_test, i.specifier, i.line, i.names,
         t.target AS resolved
  FROM import_lines i
  JOIN file_manifest f ON f.id = i.id >> 20 AND i.id BETWEEN f.id << 20 AND (f.id << 20) + 1048575
  LEFT JOIN import_targets t ON t.id = i.id
WHERE NOT i.computed;

-- Every file and folder that an import brings in, such as the module `db` in `from shop import db`.
CREATE TABLE import_places (id INTEGER NOT NULL, place TEXT NOT NULL);

CREATE TABLE call_rows (
  id              INTEGER PRIMARY KEY,
  caller_id       INTEGER,
  callee_id       INTEGER,
  callee_name     TEXT NOT NULL,
  call_line       INTEGER NOT NULL,
  connection_type TEXT NOT NULL,
  open_name       TEXT -- of a call that is not resolved, but may lead into the repository
);
CREATE INDEX idx_calls_open ON call_rows (open_name) WHERE open_name IS NOT NULL;
CREATE INDEX idx_calls_caller ON call_rows (caller_id) WHERE caller_id IS NOT NULL;
CREATE INDEX idx_calls_callee ON call_rows (callee_id) WHERE callee_id IS NOT NULL;

-- Rows that no single file gives have ids below 1 << 20, and no file of their own.
CREATE VIEW calls AS
  SELECT c.id, caller_id, callee_id, callee_name, call_line, connection_type, f.path AS file
  FROM call_rows c
  LEFT JOIN file_manifest f ON f.id = coalesce(caller_id, c.id) >> 20;

CREATE TABLE symbol_deps (
  symbol_id INTEGER NOT NULL,
  dep_id    INTEGER NOT NULL,
  PRIMARY KEY (symbol_id, dep_id)
) WITHOUT ROWID;
CREATE INDEX idx_symbol_deps_dep ON symbol_deps (dep_id);

-- The first syntax error of each linked file. Its outline does not know of one inside a function.
CREATE TABLE syntax_errors (id INTEGER PRIMARY KEY, line INTEGER);

-- What each file's links were derived from, to tell which files a change reaches.
CREATE TABLE link_state (
  file_id INTEGER PRIMARY KEY,
  place   TEXT NOT NULL,
  entry   TEXT NOT NULL,
  names   TEXT NOT NULL, -- a hash of its package clause and its symbols' names
  surface TEXT NOT NULL, -- a hash of all that other files can depend on
  exposed TEXT NOT NULL, -- JSON: the files of which even an edit to a body reaches it
  setting TEXT NOT NULL, -- a hash of what decides the meaning of names, if it looked one up
  imports TEXT NOT NULL, -- JSON: where its imports led
  surfaces TEXT NOT NULL, -- JSON: the files, places and names that it consulted
  result  TEXT NOT NULL  -- JSON: the method sets of its Go types
);
