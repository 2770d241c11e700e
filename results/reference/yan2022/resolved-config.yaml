title: Yan and Han 2022, accelerated reduction of incomplete tables
datasets:
- {name: audiology}
- {name: breast-cancer-wisconsin}
- {name: dermatology}
- {name: soybean-large}
algorithms:
- {name: none, prefiltered: true}
- {name: ipr, prefiltered: true, max_intervals: null, theta: 1.0, prune: false, discretise: cacc,
  bins: 5, gaps: match}
- {name: aripa-ipr, prefiltered: true, max_intervals: null, theta: 1.0, discretise: cacc,
  bins: 5, gaps: match}
- {name: ilce, prefiltered: true, max_intervals: null, theta: 1.0, prune: false, discretise: cacc,
  bins: 5, gaps: match}
- {name: aripa-ilce, prefiltered: true, max_intervals: null, theta: 1.0, discretise: cacc,
  bins: 5, gaps: match}
- name: ivpr
  prefiltered: true
  beta: [0, 0.1, 0.2]
  max_intervals: null
  stop: at-least
  theta: 1.0
  discretise: cacc
  bins: 5
  gaps: match
- name: aripa-ivpr
  prefiltered: true
  beta: [0, 0.1, 0.2]
  max_intervals: null
  stop: at-least
  theta: 1.0
  discretise: cacc
  bins: 5
  gaps: match
classifiers:
- {label: knn, name: knn, n_neighbors: 3, algorithm: brute}
- {label: svm, name: svm, kernel: linear, C: 1.0}
- {label: cart, name: cart, criterion: gini, random_state: 0}
metrics: [accuracy, recall]
select: nested
cv: {repeats: 10, seed: 0, inner_folds: 3, folds: 10}
protocol: {reduce_on: training-fold, scale_on: training-fold, subjects: together,
  copies: together}
timing: {folds: 2, row_steps: 20}
compare_with: aripa-ivpr
report:
  rows: auto
  figure_format: [pdf, png]
  notes: true
  deviation: repeats
paper: true
