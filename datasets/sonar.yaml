name: Connectionist Bench (Sonar, Mines vs. Rocks)
citation: T. Sejnowski, R. Gorman (1988). UCI Machine Learning Repository, data set 151. doi:10.24432/C5T01Q.
licence: CC BY 4.0
shape: {rows: 208, attributes: 60, classes: 2, gaps: 0}
files:
- name: sonar.all-data
  sha256: e90434cdbf00fcf93ffa911fe447ae25606979658e60f1d32e155c3b5240234d
  urls:
  - https://archive.ics.uci.edu/ml/machine-learning-databases/undocumented/connectionist-bench/sonar/sonar.all-data
  - https://raw.githubusercontent.com/mikeizbicki/datasets/ea5a06d19c62de8bf28a43b2c948a011fd896fda/csv/uci/sonar.all-data
archive: https://archive.ics.uci.edu/static/public/151/connectionist+bench+sonar+mines+vs+rocks.zip
read: {separator: ',', header: false, target: -1}
