prompt:
  system_message: |
    Design the eviction rule of a small cache, in C++17. A few keys are far more popular than the
    rest, and which ones changes now and then. The score is the share of requests that hit.
