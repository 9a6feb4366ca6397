CREATE TABLE metadata (key TEXT PRIMARY KEY, value TEXT NOT NULL);

-- Every file of a language that Recon reads. An id is never given to another path.
CREATE TABLE file_manifest (
  id       INTEGER PRIMARY KEY AUTOINCREMENT,
  path     TEXT NOT NULL UNIQUE,
  language TEXT NOT NULL,
  folder   TEXT NOT NULL,
  place    TEXT NOT NULL, -- what the refs of its symbols start with
  package  TEXT NOT NULL, -- Go's package clause
  entry    TEXT NOT NULL,
  lines    INTEGER NOT NULL,
  is_test  INTEGER NOT NULL,
  status   TEXT NOT NULL, -- read, partial, skipped or excluded
  reason   TEXT,
  reason_text TEXT, -- the reason without its line
  reason_line INTEGER,
  timed_out   INTEGER -- the parser ran out of time, so the file gets another try
);
CREATE INDEX idx_manifest_folder ON file_manifest (folder);
CREATE INDEX idx_manifest_place ON file_manifest (place);

CREATE VIEW files AS
  SELECT id, path, language, folder AS package, lines, is_test
  FROM file_manifest WHERE status <> 'excluded';

-- Code in the languages that Recon does not read.
CREATE TABLE unread_files (path TEXT PRIMARY KEY, language TEXT NOT NULL) WITHOUT ROWID;

CREATE INDEX idx_manifest_gaps ON file_manifest (path) WHERE status IN ('skipped', 'partial');

CREATE TABLE packages (
  id    INTEGER PRIMARY KEY,
  path  TEXT NOT NULL UNIQUE,
  name  TEXT NOT NULL,
  files INTEGER NOT NULL,
  lines INTEGER NOT NULL
);

-- A row that belongs to a file has the id (file id << 20) + its position there. A file's rows are
-- then one range of the table, to read or delete without an index.
CREATE TABLE declarations (
  id         INTEGER PRIMARY KEY,
  name       TEXT NOT NULL,
  receiver   TEXT NOT NULL,
  kind       TEXT NOT NULL,
  signature  TEXT NOT NULL,
  line_start INTEGER NOT NULL,
  line_end   INTEGER NOT NULL,
  exported   INTEGER NOT NULL,
  decorators TEXT,
  minor      INTEGER NOT NULL -- a prototype or a part of a data file
);
CREATE INDEX idx_declarations_name ON declarations (name);

CREATE VIEW symbols AS
  SELECT d.id, f.path AS file, d.name, d.receiver, d.kind, d.line_start, d.line_end, d.exported,
         f.place || ':' || iif(d.receiver = '', '', d.receiver || '.') || d.name AS ref,
         d.signature, d.decorators, f.folder AS package, f.place, f.language, f.is_test,
         f.id AS file_id, d.minor
  FROM declarations d
  JOIN file_manifest f ON f.id = d.id >> 20 AND d.id BETWEEN f.id << 20 AND (f.id << 20) + 1048575;

-- The symbols of files that are read only when a question names them, such as the keys of a JSON file.
CREATE TABLE named_files (path TEXT PRIMARY KEY, symbols TEXT NOT NULL) WITHOUT ROWID;

CREATE TABLE import_lines (
  id        INTEGER PRIMARY KEY,
  specifier TEXT NOT NULL,
  line      INTEGER NOT NULL,
  names     TEXT NOT NULL, -- separated by spaces
  members   TEXT,
  computed  INTEGER NOT NULL, -- the specifier is only the start of a name
  implied   INTEGER NOT NULL, -- a use without an import, added when imports are resolved
  manner    TEXT -- types, dynamic, or opens for a whole namespace
);
