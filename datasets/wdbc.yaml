name: Breast Cancer Wisconsin (Diagnostic)
citation: W. Wolberg, O. Mangasarian, N. Street, W. Street (1995). UCI Machine Learning Repository, data set 17.
  doi:10.24432/C5DW2B.
licence: CC BY 4.0
shape: {rows: 569, attributes: 30, classes: 2, gaps: 0}
files:
- name: wdbc.data
  sha256: d606af411f3e5be8a317a5a8b652b425aaf0ff38ca683d5327ffff94c3695f4a
  urls:
  - https://archive.ics.uci.edu/ml/machine-learning-databases/breast-cancer-wisconsin/wdbc.data
  - https://raw.githubusercontent.com/mikeizbicki/datasets/ea5a06d19c62de8bf28a43b2c948a011fd896fda/csv/uci/wdbc.data
archive: https://archive.ics.uci.edu/static/public/17/breast+cancer+wisconsin+diagnostic.zip
shipped:
  loader: load_breast_cancer
  classes: [M, B]
read:
  separator: ','
  header: false
  target: diagnosis
  drop: [id]
columns: [id, diagnosis, mean radius, mean texture, mean perimeter, mean area, mean smoothness, mean compactness,
  mean concavity, mean concave points, mean symmetry, mean fractal dimension, radius error, texture error, perimeter
    error, area error, smoothness error, compactness error, concavity error, concave points error, symmetry error,
  fractal dimension error, worst radius, worst texture, worst perimeter, worst area, worst smoothness, worst compactness,
  worst concavity, worst concave points, worst symmetry, worst fractal dimension]
