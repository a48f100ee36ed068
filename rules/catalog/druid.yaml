libraries: [com.alibaba.druid.]
frames:
  - {tag: connection-wait, match: [druid.pool.DruidDataSource.takeLast, druid.pool.DruidDataSource.pollLast]}
threads:
  - {match: "Druid-ConnectionPool-*", pool: false}
