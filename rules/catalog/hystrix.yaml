libraries: [com.netflix.hystrix., rx.internal., rx.observers.]
threads:
  - {match: ["hystrix-*", "HystrixTimer-*"], kind: Hystrix}
