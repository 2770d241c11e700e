name: Parkinson Speech
citation: B. E. Sakar, M. E. Isenkul, C. O. Sakar, A. Sertbas, F. Gurgen, S. Delil, H. Apaydin, O. Kursun (2013).
  UCI Machine Learning Repository, data set 301. doi:10.24432/C5NC8M.
licence: CC BY 4.0
shape: {rows: 1208, attributes: 26, classes: 2, gaps: 0}
files:
- name: train_data.txt
  sha256: eb1cec4315f2b35b89aed015ee867eefa60d7b71aa333fb694b377f54137b84c
  urls:
  - https://raw.githubusercontent.com/cjacques4/Parkinson-Speech-Dataset-with-Multiple-Types-of-Sound-Recordings/ae829808a7f4527d7190737f0b1efc113ee4b15e/train_data.txt
  read:
    drop:
    - 27
- name: test_data.txt
  sha256: bd358e986f4fdef4d0d8486cce2c6a24157a1bcd27195de868a86a08f18db015
  urls:
  - https://raw.githubusercontent.com/cjacques4/Parkinson-Speech-Dataset-with-Multiple-Types-of-Sound-Recordings/ae829808a7f4527d7190737f0b1efc113ee4b15e/test_data.txt
# Rows are recordings of the subject in column 0. UPDRS, in the first file only, leaks the label.
read: {separator: ',', header: false, target: -1, groups: 0}
