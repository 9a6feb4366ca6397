-- These tables are built on first use after a change, never in a hook.

-- Like link_state, for each file's calls and what the flow rules matched in it. Tests are left out.
CREATE TABLE flow_state (
  file_id INTEGER PRIMARY KEY, place TEXT NOT NULL, entry TEXT NOT NULL, names TEXT NOT NULL,
  surface TEXT NOT NULL, exposed TEXT NOT NULL, setting TEXT NOT NULL, imports TEXT NOT NULL,
  surfaces TEXT NOT NULL, result TEXT NOT NULL
);

-- The graph as it was last traced, to tell which entry points a change reaches.
CREATE TABLE flow_nodes (
  id   INTEGER PRIMARY KEY,
  node TEXT NOT NULL,
  ways TEXT NOT NULL -- JSON: its links, and the ids of its outcomes
);
CREATE TABLE flow_traces (
  entry_point_id TEXT PRIMARY KEY,
  handlers       TEXT NOT NULL, -- JSON: the nodes that it starts from
  routes         TEXT NOT NULL, -- JSON: each outcome that it reaches, with the steps to it
  reached        TEXT NOT NULL  -- JSON: ids of flow_nodes
);

CREATE TABLE connections (
  caller_id INTEGER, callee_id INTEGER, connection_type TEXT NOT NULL, key TEXT NOT NULL,
  file TEXT NOT NULL, line INTEGER NOT NULL, source TEXT NOT NULL
);

DROP VIEW calls;
CREATE VIEW calls AS
  SELECT c.id, caller_id, callee_id, callee_name, call_line, connection_type, f.path AS file
  FROM call_rows c LEFT JOIN file_manifest f ON f.id = coalesce(caller_id, c.id) >> 20
  UNION ALL
  SELECT -(1 << 40) - rowid, caller_id, callee_id, key, line, connection_type, file FROM connections;

CREATE TABLE unresolved_connections (
  id TEXT PRIMARY KEY, type TEXT NOT NULL, file TEXT NOT NULL, line INTEGER NOT NULL,
  details_json TEXT NOT NULL, resolved INTEGER NOT NULL, resolution TEXT
);
CREATE VIEW connection_hints AS
  SELECT id, type, file, line, details_json ->> 'key' AS expression FROM unresolved_connections;

CREATE TABLE entry_points (
  id TEXT PRIMARY KEY, category TEXT NOT NULL, label TEXT NOT NULL, ref TEXT NOT NULL,
  symbol_id INTEGER, file TEXT NOT NULL, line INTEGER NOT NULL
);
CREATE TABLE final_outcomes (
  id TEXT PRIMARY KEY, category TEXT NOT NULL, label TEXT NOT NULL,
  symbol_id INTEGER, file TEXT NOT NULL, line INTEGER NOT NULL, target TEXT NOT NULL
);
CREATE TABLE pathways (
  id TEXT PRIMARY KEY, entry_point_id TEXT NOT NULL, final_outcome_id TEXT NOT NULL,
  step_count INTEGER NOT NULL, fails INTEGER NOT NULL
);
CREATE TABLE pathway_steps (
  pathway_id TEXT NOT NULL, step_order INTEGER NOT NULL, symbol_id INTEGER, index_ref TEXT NOT NULL,
  name TEXT NOT NULL, file TEXT NOT NULL, line INTEGER NOT NULL, connection_type TEXT NOT NULL,
  on_the_way INTEGER NOT NULL,
  PRIMARY KEY (pathway_id, step_order)
) WITHOUT ROWID;
CREATE TABLE fan_out_points (
  id TEXT PRIMARY KEY, entry_point_id TEXT NOT NULL, symbol_id INTEGER, name TEXT NOT NULL
);
CREATE TABLE fan_out_branches (
  fan_out_id TEXT NOT NULL, target TEXT NOT NULL, pathway_id TEXT NOT NULL
);
CREATE TABLE infrastructure (
  id TEXT PRIMARY KEY, symbol_id INTEGER, ref TEXT NOT NULL, entry_count INTEGER NOT NULL
);
CREATE TABLE infrastructure_pathway_refs (
  infrastructure_id TEXT NOT NULL, pathway_id TEXT NOT NULL
);
CREATE TABLE graph_validation (
  issue_type TEXT NOT NULL, subject TEXT NOT NULL, observation TEXT NOT NULL,
  resolved INTEGER NOT NULL
);
CREATE TABLE pathway_annotations (pathway_id TEXT PRIMARY KEY, dimensions_json TEXT NOT NULL);
CREATE TABLE annotation_source_maps (
  pathway_id TEXT NOT NULL, dimension TEXT NOT NULL, text TEXT NOT NULL, symbol_id INTEGER,
  file TEXT NOT NULL, line INTEGER NOT NULL
);
