;;; hotlens-record-test.el --- Tests of recording  -*- lexical-binding: t -*-

;;; Commentary:

;; editors/test runs these in a copy of a program's folder, with a real server.

;;; Code:

(require 'hotlens-test)

(defun hotlens-record-test--await (holds)
  "Wait until the function HOLDS returns non-nil."
  (let ((deadline (+ (float-time) 60)))
    (while (and (not (funcall holds)) (< (float-time) deadline))
      (accept-process-output nil 0.05)))
  (should (funcall holds)))

(ert-deftest hotlens-record-shows-the-costly-line-and-then-compares ()
  (let ((inhibit-message t))
    (with-current-buffer (find-file "busy.c")
      (hotlens-mode)
      (hotlens-record-test--await #'hotlens-server-folder)
      ;; The default is the project's only program.
      (let ((completing-read-function (lambda (&rest arguments) (nth 6 arguments))))
        (call-interactively #'hotlens-profile-program))
      (hotlens-record-test--await (lambda ()
                                    (and (assq 8 (hotlens-test--counts))
                                         (not (get-buffer-process "*hotlens record*")))))
      (hotlens-profile-again)
      (hotlens-record-test--await
       (lambda () (equal (plist-get (hotlens-server-folder) :baseline)
                         (vector (expand-file-name "hotlens.pprof.old"))))))))

;;; hotlens-record-test.el ends here
