title: Sun et al. 2019, neighborhood roughness joint entropy
datasets:
- name: wine
  params:
    arnrje-paper-radius: {radius: 0.65}
- name: sonar
  params:
    arnrje-paper-radius: {radius: 0.4}
- name: segmentation
  params:
    arnrje-paper-radius: {radius: 0.75}
- name: wdbc
  params:
    arnrje-paper-radius: {radius: 0.35}
- name: wpbc
  params:
    arnrje-paper-radius: {radius: 0.55}
- name: prostate
  prefilter:
    fisher: 50
    curve: [10, 25, 50, 100, 200, 300, 500]
  params:
    frsint: {min_gain: 0.01}
    finen: {min_gain: 0.01}
    neien: {min_gain: 0.01}
    arnrje-paper-radius: {radius: 0.9}
- name: dlbcl
  prefilter:
    fisher: 100
    curve: [10, 25, 50, 100, 200, 300, 500]
  params:
    frsint: {min_gain: 0.01}
    finen: {min_gain: 0.01}
    neien: {min_gain: 0.01}
    arnrje-paper-radius: {radius: 0.5}
- name: leukemia
  prefilter:
    fisher: 300
    curve: [10, 25, 50, 100, 200, 300, 500]
  params:
    frsint: {min_gain: 0.01}
    finen: {min_gain: 0.01}
    neien: {min_gain: 0.01}
    arnrje-paper-radius: {radius: 0.4}
- name: tumors-filtered
  prefilter:
    fisher: 200
    curve: [10, 25, 50, 100, 200, 300, 500]
  params:
    frsint: {min_gain: 0.01}
    finen: {min_gain: 0.01}
    neien: {min_gain: 0.01}
    arnrje-paper-radius: {radius: 0.25}
algorithms:
- {name: none, prefiltered: true}
- name: nrs
  prefiltered: true
  radius: {from: 0.05, to: 1, step: 0.05}
  metric: chebyshev
  min_gain: 0.001
  prune: false
  theta: 1.0
- name: frsint
  prefiltered: true
  radius: {from: 0.05, to: 1, step: 0.05}
  min_gain: 0.001
  prune: false
- name: finen
  prefiltered: true
  radius: {from: 0.05, to: 1, step: 0.05}
  min_gain: 0.001
  prune: false
- name: neien
  prefiltered: true
  radius: {from: 0.05, to: 1, step: 0.05}
  min_gain: 0.001
  prune: false
- name: arnrje
  prefiltered: true
  radius: {from: 0.05, to: 1, step: 0.05}
  metric: euclidean
  min_gain: null
  prune: true
- {name: arnrje, label: arnrje-paper-radius, prefiltered: true, radius: 0.15, metric: euclidean,
  min_gain: null, prune: true}
classifiers:
- {label: knn, name: knn, n_neighbors: 3, algorithm: brute}
- {label: svm, name: svm, kernel: linear, C: 1.0}
- {label: cart, name: cart, criterion: gini, random_state: 0}
metrics: [accuracy, recall]
select: nested
cv: {repeats: 10, seed: 0, inner_folds: 3, folds: 10}
protocol: {reduce_on: training-fold, scale_on: training-fold, subjects: together,
  copies: together}
paper_protocol: {reduce_on: all-rows, scale_on: all-rows, subjects: together, copies: split,
  select: best-on-test}
timing: {folds: 2, row_steps: 0}
compare_with: arnrje
report:
  rows: auto
  figure_format: [pdf, png]
  notes: true
  deviation: repeats
paper: true
