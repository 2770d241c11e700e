# How auto compares with all attributes, and with two rankings at the same size, on the whole catalog.
# Fisher scores rank numeric attributes exactly as scikit-learn's f_classif does.
title: auto against all attributes, the F-test and extra trees

datasets: [
  # auto was designed on these, every second table by the number of attributes,
  ecoli, yeast, glass, heart, adult, house-votes-84, pendigits, climate, diabetic-retinopathy, german,
  cardiotocography, mushroom, forest-type, wdbc, dermatology, soybean-large, sonar, urban-land-cover, lsvt, colon,
  tumors-filtered, dlbcl, leukemia,
  # and revised with these in view too.
  wireless-indoor, breast-cancer-wisconsin, magic, wine, australian, letter, zoo, vehicle, segmentation, twonorm,
  waveform, parkinson-speech, steel-plates, wpbc, ionosphere, qsar-biodeg, audiology, musk1, yale, srbct, glioma,
  arcene, prostate]

algorithms:
  - none
  - auto
  - {name: fisher, size: auto, label: f-test}
  - {name: extra-trees, size: auto, label: extra-trees}
cv: {folds: 10, repeats: 2, seed: 0}
