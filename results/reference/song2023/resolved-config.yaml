title: Song et al. 2023, granular-ball search for kappa reducts
datasets:
- {name: climate}
- {name: parkinson-speech}
- {name: pendigits}
- {name: twonorm}
- {name: cardiotocography}
- {name: diabetic-retinopathy}
- {name: forest-type}
- {name: ionosphere}
- {name: lsvt}
- {name: musk1}
- {name: qsar-biodeg}
- {name: steel-plates}
- {name: urban-land-cover}
- {name: vehicle}
- {name: waveform}
- {name: wireless-indoor}
algorithms:
- {name: none, prefiltered: true}
- name: gbfgs
  prefiltered: true
  radius: {from: 0.02, to: 0.4, step: 0.02}
  theta: 0.95
  purity: 1.0
  measure: kappa
  metric: euclidean
- name: dbsar
  prefiltered: true
  radius: {from: 0.02, to: 0.4, step: 0.02}
  theta: 0.95
  measure: dependency
  metric: euclidean
- name: kcr
  prefiltered: true
  radius: {from: 0.02, to: 0.4, step: 0.02}
  theta: 0.95
  metric: euclidean
- name: ag
  prefiltered: true
  radius: {from: 0.02, to: 0.4, step: 0.02}
  theta: 0.95
  groups: null
  measure: dependency
  metric: euclidean
  random_state: null
- name: esar
  prefiltered: true
  radius: {from: 0.02, to: 0.4, step: 0.02}
  theta: 0.95
  metric: euclidean
- name: mnar
  prefiltered: true
  radius: {from: 0.02, to: 0.4, step: 0.02}
  theta: 0.95
  metric: euclidean
- name: rarr
  prefiltered: true
  radius: {from: 0.02, to: 0.4, step: 0.02}
  theta: 0.95
classifiers:
- {label: knn, name: knn, n_neighbors: 3, algorithm: brute}
- {label: svm, name: svm, kernel: linear, C: 1.0}
- {label: cart, name: cart, criterion: gini, random_state: 0}
metrics: [accuracy, recall]
select: mean
cv: {repeats: 10, seed: 0, inner_folds: 3, folds: 10}
protocol: {reduce_on: training-fold, scale_on: training-fold, subjects: together,
  copies: together}
paper_protocol: {reduce_on: training-fold, scale_on: training-fold, subjects: split,
  copies: split}
timing: {folds: 2, row_steps: 0}
compare_with: gbfgs
report:
  rows: auto
  figure_format: [pdf, png]
  notes: true
  deviation: repeats
paper: true
