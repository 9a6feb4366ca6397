CREATE TABLE records (
  id         INTEGER PRIMARY KEY,
  kind       TEXT NOT NULL,
  key        TEXT NOT NULL, -- the record's id
  ref        TEXT NOT NULL UNIQUE,
  number     INTEGER NOT NULL,
  path       TEXT NOT NULL,
  title      TEXT NOT NULL,
  status     TEXT NOT NULL,
  confidence TEXT NOT NULL,
  governs    INTEGER NOT NULL DEFAULT 0,
  live       INTEGER NOT NULL DEFAULT 0, -- whether its broken refs matter
  superseded INTEGER NOT NULL DEFAULT 0,
  created_at TEXT NOT NULL,
  data       TEXT NOT NULL, -- JSON: all that its file and its document say
  document   TEXT, -- the path of that document
  label      TEXT,
  part       TEXT, -- JSON: the rest of what it has from there
  origin     TEXT, -- JSON: for an upstream's record, where it comes from
  lines      TEXT NOT NULL, -- JSON: the line of each key
  warnings   TEXT, -- JSON: what looks mistyped
  UNIQUE (kind, number)
);

CREATE INDEX idx_records_document ON records (document, label, ref) WHERE document IS NOT NULL;
CREATE INDEX idx_records_upstream ON records (ref) WHERE origin IS NOT NULL;

-- The paths and names in each document's text, which may be those of code.
CREATE TABLE document_names (name TEXT NOT NULL, owner TEXT NOT NULL, PRIMARY KEY (name, owner)) WITHOUT ROWID;
CREATE INDEX idx_document_names_owner ON document_names (owner);

-- The paths among those names that have moved, and the refs that they are now. Built when it is asked for.
CREATE TABLE moved_names (name TEXT PRIMARY KEY, target TEXT NOT NULL) WITHOUT ROWID;

-- Comments that may name a record. Which one is worked out when it is asked.
CREATE TABLE citations (
  path   TEXT NOT NULL,
  token  TEXT NOT NULL,
  line   INTEGER NOT NULL,
  last   INTEGER NOT NULL,
  target TEXT NOT NULL
);
CREATE INDEX idx_citations_path ON citations (path);
CREATE INDEX idx_citations_target ON citations (target);

CREATE TABLE record_errors (
  path    TEXT PRIMARY KEY,
  ref     TEXT,
  line    INTEGER NOT NULL,
  message TEXT NOT NULL
);
CREATE INDEX idx_record_errors_ref ON record_errors (ref);

CREATE VIEW decisions AS
  SELECT number AS id, key, title, coalesce(data ->> 'reasoning', '') AS reasoning,
         confidence, status, governs, created_at, path, document, label
  FROM records WHERE kind = 'decision';

CREATE VIEW patterns AS
  SELECT number AS id, key, title, coalesce(data ->> 'description', '') AS description,
         coalesce(data ->> 'example', '') AS example, confidence, status, governs, created_at, path, document
  FROM records WHERE kind = 'pattern';

CREATE VIRTUAL TABLE records_fts USING fts5 (
  title, body, refs,
  content = '', contentless_delete = 1, tokenize = "porter unicode61 remove_diacritics 2 categories 'L* N* Co M*'"
);

-- Every ref as a record holds it: in an edge, in a check or in a field.
CREATE TABLE mentions (
  owner      TEXT NOT NULL,
  ref        TEXT NOT NULL,
  role       TEXT NOT NULL,
  source     TEXT NOT NULL,
  line       INTEGER NOT NULL,
  confidence TEXT, -- only an edge has one
  created_at TEXT,
  file       TEXT -- the document that has the line, if not the record's own file
);
CREATE INDEX idx_mentions_owner ON mentions (owner);
CREATE INDEX idx_mentions_ref ON mentions (ref);

CREATE TABLE edges (
  id         INTEGER PRIMARY KEY,
  from_type  TEXT NOT NULL,
  from_id    INTEGER NOT NULL,
  to_type    TEXT NOT NULL,
  to_ref     TEXT NOT NULL,
  relation   TEXT NOT NULL,
  source     TEXT NOT NULL DEFAULT 'manual',
  confidence TEXT NOT NULL DEFAULT 'medium',
  created_at TEXT NOT NULL,
  target     TEXT NOT NULL, -- the full ref, with a record's id rather than its number
  derived    INTEGER NOT NULL, -- from a citation or a document's text: built on first use after a change
  UNIQUE (from_type, from_id, to_type, to_ref, relation)
);
CREATE INDEX idx_edges_from ON edges (from_type, from_id);
CREATE INDEX idx_edges_to ON edges (to_type, to_ref);
CREATE INDEX idx_edges_derived ON edges (derived) WHERE derived;
CREATE INDEX idx_edges_relation ON edges (relation);

CREATE TABLE ref_states (
  ref        TEXT PRIMARY KEY,
  place      TEXT NOT NULL, -- the file or folder whose changes can affect it, or ''
  state      TEXT NOT NULL,
  target     TEXT NOT NULL, -- where reads go: itself, its successor, or a bare name's symbol
  note       TEXT,
  candidates TEXT,
  cause      TEXT
) WITHOUT ROWID;
CREATE INDEX idx_ref_states_place ON ref_states (place);
CREATE INDEX idx_ref_states_target ON ref_states (target);
CREATE INDEX idx_ref_states_open ON ref_states (state) WHERE state <> 'resolved';

CREATE VIEW refs AS
  SELECT to_type,
         coalesce(CAST(r.number AS TEXT), iif(is_record, '?', '') || substr(s.ref, length(to_type) + 2)) AS to_ref,
         state,
         iif(state = 'moved', substr(target, instr(target, ':') + 1), NULL) AS moved_to,
         s.ref, note
  FROM (SELECT *, substr(ref, 1, instr(ref, ':') - 1) AS to_type, place = ref AS is_record FROM ref_states) s
  LEFT JOIN records r ON r.ref = s.ref
  WHERE to_type <> 'import' OR state <> 'resolved';

CREATE TABLE evidence_lines (
  owner    TEXT NOT NULL,
  position INTEGER NOT NULL,
  summary  TEXT NOT NULL,
  spec     TEXT, -- JSON: the check, with sorted keys
  line     INTEGER NOT NULL,
  PRIMARY KEY (owner, position)
) WITHOUT ROWID;
CREATE INDEX idx_evidence_spec ON evidence_lines (spec);

CREATE TABLE check_results (
  spec      TEXT PRIMARY KEY,
  state     TEXT NOT NULL, -- passed, failed, unchecked, or deferred for one that has not been run yet
  message   TEXT NOT NULL,
  cause     TEXT,
  known     INTEGER, -- how many of its violations are known ones
  remains   TEXT, -- JSON: that number for each item of `known`, where it is certain
  hits      TEXT NOT NULL, -- JSON: the places where it is violated
  tolerated TEXT, -- JSON: the places that `known` covers
  unread    TEXT NOT NULL -- JSON
);
CREATE INDEX idx_results_open ON check_results (state) WHERE state <> 'passed';

CREATE VIEW evidence AS
  SELECT r.kind AS entity_type, r.number AS entity_id, e.summary, e.spec ->> 'type' AS check_type,
         e.spec AS check_spec, c.state, c.message, c.known
  FROM evidence_lines e JOIN records r ON r.ref = e.owner LEFT JOIN check_results c USING (spec);
