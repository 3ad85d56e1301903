-- Format version 2. Times are ticks of trace.frequency; if trace.is_sampled, they count samples.
-- Figures are unsigned 64-bit numbers, so one of 2^63 or more shows as negative.

CREATE TABLE trace ( -- one row
  frequency INTEGER NOT NULL, -- ticks per second; 0 if unknown
  has_tree INTEGER NOT NULL,
  has_durations INTEGER NOT NULL, -- without them, `stats` is empty and follows from `nodes`
  has_ranges INTEGER NOT NULL, -- for a function trace they follow from `stats`
  is_sampled INTEGER NOT NULL,
  records INTEGER NOT NULL,
  samples INTEGER NOT NULL,
  calls INTEGER NOT NULL,
  first_time INTEGER NOT NULL,
  last_time INTEGER NOT NULL,
  event TEXT -- what the samples count
);

CREATE TABLE origins ( -- of the runs that made it, or the summaries that were merged into it
  kind TEXT NOT NULL, -- 'made-with' for filters and keys, or 'warned'
  text TEXT NOT NULL
);

CREATE TABLE repairs (name TEXT NOT NULL, description TEXT NOT NULL, count INTEGER NOT NULL);

CREATE TABLE modules (id INTEGER PRIMARY KEY, path TEXT NOT NULL, build_id TEXT);

CREATE TABLE threads (
  id INTEGER PRIMARY KEY,
  pid INTEGER NOT NULL,
  tid INTEGER NOT NULL,
  name TEXT,
  process_name TEXT
);

CREATE TABLE functions (
  id INTEGER PRIMARY KEY,
  name TEXT NOT NULL, -- as shown
  symbol TEXT, -- summaries join by symbol and ordinal; without a symbol, by xray_id or address
  ordinal INTEGER NOT NULL, -- among the functions that have this symbol
  xray_id INTEGER,
  is_off_cpu INTEGER NOT NULL,
  module INTEGER REFERENCES modules,
  address INTEGER NOT NULL,
  size INTEGER NOT NULL,
  file TEXT,
  line INTEGER,
  line_column INTEGER,
  is_group INTEGER NOT NULL, -- a frame that --by made; its symbol is the name to show
  has_no_address INTEGER NOT NULL,
  is_in_several_modules INTEGER NOT NULL,
  base INTEGER REFERENCES functions -- the function that a group is a part of; below its id
);

CREATE TABLE stats (
  -- 'function', 'edge' (with a caller, NULL for roots) and 'thread' count durations; 'self' counts
  -- self times; 'recursion' counts the durations of calls that nest or recurse.
  grouping TEXT NOT NULL,
  function INTEGER NOT NULL REFERENCES functions,
  caller INTEGER REFERENCES functions,
  thread INTEGER REFERENCES threads,
  -- The distinct values, ascending. Each is one LEB128 number: twice its step from the value before
  -- (or from 0), plus 1 if a second number follows with its count. Without one the count is 1.
  value_counts BLOB NOT NULL,
  count INTEGER NOT NULL,
  sum INTEGER NOT NULL,
  self INTEGER NOT NULL,
  outermost INTEGER NOT NULL,
  min INTEGER NOT NULL,
  median INTEGER NOT NULL,
  p90 INTEGER NOT NULL,
  p99 INTEGER NOT NULL,
  p999 INTEGER NOT NULL,
  max INTEGER NOT NULL,
  unwound_count INTEGER NOT NULL,
  partial_count INTEGER NOT NULL, -- open or clipped calls, which are in no other figure
  partial_sum INTEGER NOT NULL,
  partial_self INTEGER NOT NULL,
  partial_outermost INTEGER NOT NULL,
  id INTEGER PRIMARY KEY
);

CREATE TABLE groupings ( -- where each lies in `stats`, so that it can be read alone
  grouping TEXT NOT NULL,
  first_id INTEGER NOT NULL,
  count INTEGER NOT NULL
);

CREATE TABLE nodes ( -- one for each call path of each thread, partial calls included
  id INTEGER PRIMARY KEY, -- above its parent's
  parent INTEGER REFERENCES nodes,
  function INTEGER NOT NULL REFERENCES functions,
  thread INTEGER NOT NULL REFERENCES threads,
  squares NOT NULL, -- the sum of squared durations; from 2^63 on, 16 bytes with the lowest first
  self_squares NOT NULL,
  count INTEGER NOT NULL,
  sum INTEGER NOT NULL,
  self INTEGER NOT NULL,
  min INTEGER NOT NULL,
  max INTEGER NOT NULL,
  self_min INTEGER NOT NULL,
  self_max INTEGER NOT NULL,
  leaf_count INTEGER NOT NULL,
  leaf_sum INTEGER NOT NULL,
  partial_count INTEGER NOT NULL,
  partial_sum INTEGER NOT NULL,
  unwound_count INTEGER NOT NULL
);

CREATE TABLE metrics ( -- of samples, beside their number
  id INTEGER PRIMARY KEY,
  name TEXT NOT NULL,
  unit TEXT NOT NULL,
  aliases TEXT, -- other names that choose it, with '|' between them
  sums_periods INTEGER NOT NULL,
  is_counted INTEGER NOT NULL -- it is the default, and `nodes` and `ranges` count its samples
);

CREATE TABLE weighed_nodes ( -- the call paths of one metric after another
  metric INTEGER NOT NULL REFERENCES metrics,
  id INTEGER PRIMARY KEY, -- above its parent's
  parent INTEGER REFERENCES weighed_nodes,
  function INTEGER NOT NULL REFERENCES functions,
  thread INTEGER NOT NULL REFERENCES threads,
  self_samples INTEGER NOT NULL, -- those that ended here
  self_weight INTEGER NOT NULL
);

CREATE TABLE ranges (
  kind TEXT NOT NULL, -- 'address', 'run', 'branch' or 'loose end', as in <xhost/results.h>
  module INTEGER REFERENCES modules,
  is_kernel INTEGER NOT NULL,
  is_file_offset INTEGER NOT NULL, -- the module's file was missing, so these are offsets into it
  is_cut INTEGER NOT NULL, -- a run that ends at the edge of the kernel
  start INTEGER NOT NULL,
  end INTEGER NOT NULL,
  count INTEGER NOT NULL
);

-- The views are for people. xhost never reads them. Their times are in microseconds.

CREATE VIEW clock AS
SELECT CASE WHEN is_sampled OR frequency = 0 THEN 1 ELSE 1e6 / frequency END AS scale FROM trace;

CREATE VIEW account AS
SELECT name, count AS calls, sum * scale AS total, self * scale AS self, min * scale AS min,
  median * scale AS median, p90 * scale AS p90, p99 * scale AS p99, p999 * scale AS p999,
  max * scale AS max, file, line
FROM stats JOIN functions ON functions.id = function, clock
WHERE grouping = 'function' AND count > 0
ORDER BY sum DESC;

CREATE VIEW edges AS
SELECT callers.name AS caller, callees.name AS callee, count AS calls, sum * scale AS total,
  median * scale AS median, p99 * scale AS p99, max * scale AS max
FROM stats JOIN functions AS callees ON callees.id = function
  LEFT JOIN functions AS callers ON callers.id = stats.caller, clock
WHERE grouping = 'edge' AND count > 0
ORDER BY sum DESC;

CREATE VIEW self_times AS
SELECT name, sum(self) * scale AS self
FROM nodes JOIN functions ON functions.id = function, clock
GROUP BY function
ORDER BY 2 DESC;

CREATE VIEW self_weights AS
SELECT metrics.name AS metric, functions.name AS name, sum(self_weight) AS self_weight, unit,
  sum(self_samples) AS self_samples
FROM weighed_nodes JOIN functions ON functions.id = function JOIN metrics ON metrics.id = metric
GROUP BY metrics.id, function
ORDER BY metrics.id, 3 DESC;

CREATE VIEW call_paths AS
WITH RECURSIVE walk (id, depth, path) AS (
  SELECT nodes.id, 0, name FROM nodes JOIN functions ON functions.id = function WHERE parent IS NULL
  UNION ALL
  SELECT nodes.id, depth + 1, path || ';' || name
  FROM walk JOIN nodes ON parent = walk.id JOIN functions ON functions.id = function
)
SELECT pid, tid, depth, path, count AS calls, sum * scale AS total, self * scale AS self
FROM walk JOIN nodes USING (id) JOIN threads ON threads.id = thread, clock;
