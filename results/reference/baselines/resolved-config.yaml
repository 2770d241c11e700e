title: The baselines for numeric data
datasets:
- {name: glass}
- {name: wine}
- {name: heart}
- {name: australian}
- {name: climate}
- {name: vehicle}
- {name: diabetic-retinopathy}
- {name: segmentation}
- {name: cardiotocography}
- {name: parkinson-speech}
- {name: forest-type}
- {name: steel-plates}
- {name: wdbc}
- {name: wpbc}
- {name: dermatology}
- {name: ionosphere}
- {name: qsar-biodeg}
- {name: sonar}
- name: urban-land-cover
  prefilter: {fisher: 50}
- name: musk1
  prefilter: {fisher: 50}
- name: lsvt
  prefilter: {fisher: 50}
  params:
    gbrs: {min_size: 8}
- name: colon
  prefilter: {fisher: 50}
  params:
    gbrs: {min_size: 8}
- name: srbct
  prefilter: {fisher: 50}
  params:
    gbrs: {min_size: 8}
- name: prostate
  prefilter: {fisher: 50}
  params:
    gbrs: {min_size: 8}
algorithms:
- {name: nrs, prefiltered: true, radius: 0.15, metric: euclidean, min_gain: null,
  prune: true, theta: 1.0}
- {name: arnrje, prefiltered: true, radius: 0.15, metric: euclidean, min_gain: null,
  prune: true}
- {name: neien, prefiltered: true, radius: 0.15, min_gain: 0.001, prune: false}
- {name: handi, prefiltered: true, radius: 0.15, min_gain: 0.001, prune: false}
- {name: nsi, prefiltered: true, radius: 0.15, min_gain: 0.001, metric: euclidean}
- {name: dbsar, prefiltered: true, radius: 0.15, theta: 0.95, measure: dependency,
  metric: euclidean}
- {name: kcr, prefiltered: true, radius: 0.15, theta: 0.95, metric: euclidean}
- {name: ag, prefiltered: true, radius: 0.15, theta: 0.95, groups: null, measure: dependency,
  metric: euclidean, random_state: null}
- {name: esar, prefiltered: true, radius: 0.15, theta: 0.95, metric: euclidean}
- {name: mnar, prefiltered: true, radius: 0.15, theta: 0.95, metric: euclidean}
- {name: rarr, prefiltered: true, radius: 0.15, theta: 0.95}
- {name: fgs-kappa, prefiltered: true, radius: 0.15, theta: 0.95, metric: euclidean,
  prune: false}
- {name: gbfgs, prefiltered: true, radius: 0.15, theta: 0.95, purity: 1.0, measure: kappa,
  metric: euclidean}
- {name: knnrs, prefiltered: true, k: 0.05, min_gain: 0.01}
- {name: wnrs, prefiltered: true, radius: 0.15, min_gain: 0.0, prune: false}
- {name: vrnrs, prefiltered: true, radius: 0.16, shrink: 0.5, min_gain: 0.01}
- {name: ndem, prefiltered: true, radius: 0.15, min_gain: 0.0}
- {name: frfs, prefiltered: true, min_gain: null, prune: false}
- {name: finen, prefiltered: true, radius: 0.15, min_gain: 0.001, prune: false}
- {name: frsint, prefiltered: true, radius: 0.15, min_gain: 0.001, prune: false}
- {name: kfrs, prefiltered: true, width: 0.2, model: theta, min_gain: 0.0001, theta: 1.0}
- {name: vqrs, prefiltered: true, low: 0.2, high: 1.0, theta: 0.95, own_class: false}
- {name: plnrs, prefiltered: true, radius: 0.15, theta: 0.95, metric: euclidean}
- {name: gbrs, prefiltered: true, min_size: null, min_gain: null}
- {name: gbnrs, prefiltered: true}
- {name: relieff, prefiltered: true, size: auto, k: 10}
- {name: mrmr, prefiltered: true, size: auto, criterion: mid}
- {name: mrmr, label: jmi, prefiltered: true, criterion: jmi, size: auto}
- {name: mrmr, label: cmim, prefiltered: true, criterion: cmim, size: auto}
- {name: fcbf, prefiltered: true, threshold: 0.0}
- {name: cfs, prefiltered: true, local: true}
- {name: auto, prefiltered: true, size: null}
- {name: fisher, prefiltered: true, size: auto}
- {name: extra-trees, prefiltered: true, size: auto, random_state: null}
- {name: random, prefiltered: true, size: auto, random_state: null}
- {name: none, prefiltered: true}
classifiers:
- {label: knn, name: knn, n_neighbors: 3, algorithm: brute}
- {label: svm, name: svm, kernel: linear, C: 1.0}
- {label: cart, name: cart, criterion: gini, random_state: 0}
metrics: [accuracy, recall]
select: nested
cv: {repeats: 2, seed: 0, inner_folds: 3, folds: 10}
protocol: {reduce_on: training-fold, scale_on: training-fold, subjects: together,
  copies: together}
timing: {folds: 2, row_steps: 0}
compare_with: nrs
report:
  rows: auto
  figure_width: 7.0
  figure_format: [pdf, png]
  notes: true
  deviation: repeats
paper: false
