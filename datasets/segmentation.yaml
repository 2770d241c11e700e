name: Image Segmentation
citation: Vision Group, University of Massachusetts (C. Brodley) (1990). UCI Machine Learning Repository, data set
  50. doi:10.24432/C5GP4N.
licence: CC BY 4.0
shape: {rows: 2310, attributes: 19, classes: 7, gaps: 0}
files:
- name: segmentation.data
  sha256: ed5b5aee8081bbe875357149f73f50d7085e22cc0897f5b52eb7b52fea969a5b
  urls:
  - https://archive.ics.uci.edu/ml/machine-learning-databases/image/segmentation.data
  - https://raw.githubusercontent.com/SinghGauravKumar/Image-Segmentation/6ab623ba913b8aa072297a68591fef66ab3a3f04/segmentation.data
- name: segmentation.test
  sha256: 2e9e966479d54c6aaec309059376dd9c89c1b46bf3a23aceeefb36d20d93a189
  urls:
  - https://archive.ics.uci.edu/ml/machine-learning-databases/image/segmentation.test
  - https://raw.githubusercontent.com/SinghGauravKumar/Image-Segmentation/6ab623ba913b8aa072297a68591fef66ab3a3f04/segmentation.test
archive: https://archive.ics.uci.edu/static/public/50/image+segmentation.zip
read: {separator: ',', header: false, skip: 5, target: class}
columns: [class, region-centroid-col, region-centroid-row, region-pixel-count, short-line-density-5, short-line-density-2,
  vedge-mean, vedge-sd, hedge-mean, hedge-sd, intensity-mean, rawred-mean, rawblue-mean, rawgreen-mean, exred-mean,
  exblue-mean, exgreen-mean, value-mean, saturation-mean, hue-mean]
