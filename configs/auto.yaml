# How auto compares with all attributes, and with the F-test at the same size, on the papers' tables of up to
# 2,500 rows. Fisher scores rank numeric attributes exactly as scikit-learn's f_classif does.
title: auto against all attributes and the F-test

datasets: [
  # auto's recipe was settled on these, every second table in alphabetical order,
  cardiotocography, diabetic-retinopathy, forest-type, leukemia, musk1, prostate, segmentation, steel-plates,
  urban-land-cover, wdbc, wireless-indoor,
  # and these were held out.
  climate, dlbcl, ionosphere, lsvt, parkinson-speech, qsar-biodeg, sonar, tumors-filtered, vehicle, wine, wpbc]

algorithms: [none, auto, {name: fisher, size: auto, label: f-test}]
cv: {folds: 10, repeats: 1, seed: 0}
