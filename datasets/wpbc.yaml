name: Breast Cancer Wisconsin (Prognostic)
citation: W. Wolberg, W. Street, O. Mangasarian (1995). UCI Machine Learning Repository, data set 16. doi:10.24432/C5GK50.
licence: CC BY 4.0
shape: {rows: 198, attributes: 32, classes: 2, gaps: 4}
files:
- name: wpbc.data
  sha256: f2bd5ccdb6086fa832370dc043319907430cf6bfcfd3b96a3961a357be345c8e
  urls:
  - https://archive.ics.uci.edu/ml/machine-learning-databases/breast-cancer-wisconsin/wpbc.data
  - https://raw.githubusercontent.com/Gsaab514/GeorgeSaab397p1/dbf81ee80def5eb78ce2808a0e3c046541ee770a/CancerData/wpbc.data
# time, to recurrence or disease-free, is part of the outcome.
read:
  separator: ','
  header: false
  target: outcome
  drop: [id, time]
columns: [id, outcome, time, mean radius, mean texture, mean perimeter, mean area, mean smoothness, mean compactness,
  mean concavity, mean concave points, mean symmetry, mean fractal dimension, radius error, texture error, perimeter
    error, area error, smoothness error, compactness error, concavity error, concave points error, symmetry error,
  fractal dimension error, worst radius, worst texture, worst perimeter, worst area, worst smoothness, worst compactness,
  worst concavity, worst concave points, worst symmetry, worst fractal dimension, tumor size, lymph node status]
