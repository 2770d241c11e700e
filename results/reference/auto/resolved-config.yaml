title: auto against all attributes, the F-test and extra trees
datasets:
- {name: ecoli}
- {name: yeast}
- {name: glass}
- {name: heart}
- {name: adult}
- {name: house-votes-84}
- {name: pendigits}
- {name: climate}
- {name: diabetic-retinopathy}
- {name: german}
- {name: cardiotocography}
- {name: mushroom}
- {name: forest-type}
- {name: wdbc}
- {name: dermatology}
- {name: soybean-large}
- {name: sonar}
- {name: urban-land-cover}
- {name: lsvt}
- {name: colon}
- {name: tumors-filtered}
- {name: dlbcl}
- {name: leukemia}
- {name: wireless-indoor}
- {name: breast-cancer-wisconsin}
- {name: magic}
- {name: wine}
- {name: australian}
- {name: letter}
- {name: zoo}
- {name: vehicle}
- {name: segmentation}
- {name: twonorm}
- {name: waveform}
- {name: parkinson-speech}
- {name: steel-plates}
- {name: wpbc}
- {name: ionosphere}
- {name: qsar-biodeg}
- {name: audiology}
- {name: musk1}
- {name: yale}
- {name: srbct}
- {name: glioma}
- {name: arcene}
- {name: prostate}
algorithms:
- {name: none, prefiltered: true}
- {name: auto, prefiltered: true, size: null}
- {name: fisher, label: f-test, prefiltered: true, size: auto}
- {name: extra-trees, label: extra-trees, prefiltered: true, size: auto, random_state: null}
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
compare_with: auto
report:
  rows: auto
  figure_format: [pdf, png]
  notes: true
  deviation: repeats
paper: false
