# How far each heuristic that keeps the positive region is from a smallest reduct: see tables/minimum.csv.
title: Heuristics against the minimum

datasets: [wine, sonar, segmentation, wdbc, wpbc, climate, parkinson-speech, pendigits,
           audiology, breast-cancer-wisconsin, dermatology, soybean-large]

algorithms:
  - {name: minimum, time_limit: 10, label: minimum-discrete}
  - quickreduct
  - {name: quickreduct, prune: true, label: quickreduct-pruned}
  - ipr
  - {name: minimum, radius: 0.15, time_limit: 10, label: minimum-neighborhood}
  - {name: nrs, prune: false, label: nrs-unpruned}
  - nrs
  - arnrje
  - {name: dbsar, theta: 1}
  - {name: ag, theta: 1}
  - {name: esar, theta: 1}

# The table is of the whole data sets, so the cross-validation is kept to the least.
classifiers: [knn]
cv: {folds: 2, repeats: 1}
timing: {folds: 1}
protocol: {reduce_on: all-rows}
