name: Climate Model Simulation Crashes
citation: D. Lucas, R. Klein, J. Tannahill, D. Ivanova, S. Brandon, D. Domyancic, Y. Zhang (2013). UCI Machine Learning
  Repository, data set 252. doi:10.24432/C5HG71.
licence: CC BY 4.0
shape: {rows: 540, attributes: 18, classes: 2, gaps: 0}
files:
- name: pop_failures.dat
  sha256: 8a892cbb056072e84749aed7409d6f17c7b4a1c899fc98ce52dc2af8b727ff9c
  urls:
  - https://archive.ics.uci.edu/ml/machine-learning-databases/00252/pop_failures.dat
  - https://raw.githubusercontent.com/JackDunnNZ/uci-data/f3f7a21a9014bd0d2df3dc3057ea84982c32b2e2/datafiles/classification/climate-model-simulation-crashes/climate-model-simulation-crashes.data.orig
archive: https://archive.ics.uci.edu/static/public/252/climate+model+simulation+crashes.zip
read:
  separator: space
  header: true
  target: outcome
  drop: [Study, Run]
