# Package API v1 is the layout that both Spack 0.23 and 1.x read.
repo:
  namespace: kybos
  api: v1.0
