title: Heuristics against the minimum
datasets:
- {name: wine}
- {name: sonar}
- {name: segmentation}
- {name: wdbc}
- {name: wpbc}
- {name: climate}
- {name: parkinson-speech}
- {name: pendigits}
- {name: audiology}
- {name: breast-cancer-wisconsin}
- {name: dermatology}
- {name: soybean-large}
algorithms:
- {name: minimum, label: minimum-discrete, prefiltered: true, time_limit: 10, radius: null,
  metric: euclidean, discretise: cacc, bins: 5, max_intervals: auto, gaps: match}
- {name: quickreduct, prefiltered: true, theta: 1.0, prune: false, discretise: cacc,
  bins: 5, max_intervals: auto, gaps: match}
- {name: quickreduct, label: quickreduct-pruned, prefiltered: true, prune: true, theta: 1.0,
  discretise: cacc, bins: 5, max_intervals: auto, gaps: match}
- {name: ipr, prefiltered: true, theta: 1.0, prune: false, discretise: cacc, bins: 5,
  max_intervals: auto, gaps: match}
- {name: minimum, label: minimum-neighborhood, prefiltered: true, radius: 0.15, time_limit: 10,
  metric: euclidean, discretise: cacc, bins: 5, max_intervals: auto, gaps: match}
- {name: nrs, label: nrs-unpruned, prefiltered: true, prune: false, radius: 0.15,
  metric: euclidean, min_gain: null, theta: 1.0}
- {name: nrs, prefiltered: true, radius: 0.15, metric: euclidean, min_gain: null,
  prune: true, theta: 1.0}
- {name: arnrje, prefiltered: true, radius: 0.15, metric: euclidean, min_gain: null,
  prune: true}
- {name: dbsar, prefiltered: true, theta: 1, radius: 0.15, measure: dependency, metric: euclidean}
- {name: ag, prefiltered: true, theta: 1, radius: 0.15, groups: null, measure: dependency,
  metric: euclidean, random_state: null}
- {name: esar, prefiltered: true, theta: 1, radius: 0.15, metric: euclidean}
classifiers:
- {label: knn, name: knn, n_neighbors: 3, algorithm: brute}
metrics: [accuracy, recall]
select: nested
cv: {repeats: 1, seed: 0, inner_folds: 3, folds: 2}
protocol: {reduce_on: all-rows, scale_on: training-fold, subjects: together, copies: together}
timing: {folds: 1, row_steps: 0}
compare_with: minimum-discrete
report:
  rows: auto
  figure_format: [pdf, png]
  notes: true
  deviation: repeats
paper: false
