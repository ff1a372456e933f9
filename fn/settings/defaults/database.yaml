images:
  postgres:
    "16": ghcr.io/cloudnative-pg/postgresql:16.16-system-trixie
    "17": ghcr.io/cloudnative-pg/postgresql:17.12-system-trixie
    "18": ghcr.io/cloudnative-pg/postgresql:18.7-system-trixie
  pgbouncer: ghcr.io/cloudnative-pg/pgbouncer:1.26.1
plans:
  Database:
    small: {cpu: 100m, memory: 512Mi}
    medium: {cpu: 500m, memory: 2Gi}
    large: {cpu: "2", memory: 8Gi}
postgres:
  defaultVersion: 18
  operatorNamespace: cnpg-system
  backupCompression: gzip
  # None of these reaches the server's files or the network.
  extensions:
    btree_gin: true
    btree_gist: true
    citext: true
    cube: true
    earthdistance: true
    fuzzystrmatch: true
    hstore: true
    intarray: true
    isn: true
    ltree: true
    pg_stat_statements: true
    pg_trgm: true
    pgcrypto: true
    tablefunc: true
    unaccent: true
    uuid-ossp: true
    vector: true
  # None of these weakens durability, replication or backups.
  parameters:
    autovacuum_analyze_scale_factor: {range: ["0.0", "100.0"]}
    autovacuum_naptime: {range: [1s, 1h]}
    autovacuum_vacuum_cost_limit: {range: ["1", "10000"], values: ["-1"]}
    autovacuum_vacuum_scale_factor: {range: ["0.0", "100.0"]}
    deadlock_timeout: {range: [10ms, 1h]}
    default_statistics_target: {range: ["1", "10000"]}
    effective_cache_size: {range: [1MB, 1TB]}
    effective_io_concurrency: {range: ["0", "1000"]}
    idle_in_transaction_session_timeout: {range: [1s, 24d], values: ["0"]}
    jit: {values: ["on", "off"]}
    lock_timeout: {range: [100ms, 24d], values: ["0"]}
    log_lock_waits: {values: ["on", "off"]}
    log_min_duration_statement: {range: [1ms, 24d], values: ["-1", "0"]}
    log_temp_files: {range: [1kB, 1TB], values: ["-1", "0"]}
    maintenance_work_mem: {range: [1MB, 16GB]}
    max_connections: {range: ["20", "2000"]}
    max_locks_per_transaction: {range: ["64", "1024"]}
    max_parallel_workers_per_gather: {range: ["0", "32"]}
    random_page_cost: {range: ["0.1", "100.0"]}
    statement_timeout: {range: [1s, 24d], values: ["0"]}
    temp_file_limit: {range: [1MB, 1TB], values: ["-1"]}
    track_io_timing: {values: ["on", "off"]}
    work_mem: {range: [64kB, 2GB]}
