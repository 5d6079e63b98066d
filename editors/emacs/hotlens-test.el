;;; hotlens-test.el --- Tests of hotlens-mode  -*- lexical-binding: t -*-

;;; Commentary:

;; editors/test runs these in a copy of the example, with a real server.

;;; Code:

(require 'eglot)
(require 'ert)
(require 'ert-x)
(require 'hotlens)

(defun hotlens-test--run-file (run name)
  "Return the path of the file NAME of a recorded RUN."
  (file-name-concat (getenv "HOTLENS_RUNS") run name))

(defun hotlens-test--truth (run &optional shift)
  "Return table.c's true counts in RUN as (LINE . LABEL), SHIFT lines further down."
  (with-temp-buffer
    (insert-file-contents (hotlens-test--run-file run "counts.tsv"))
    (cl-loop while (re-search-forward "^table\\.c\t\\(.*\\)\t.*\t\\(.*\\)" nil t)
             collect (cons (+ (string-to-number (match-string 1)) (or shift 0)) (match-string 2)))))

(defun hotlens-test--counts ()
  "Return the counts above zero that the buffer shows, as (LINE . LABEL)."
  (sort (cl-loop for overlay in (overlays-in (point-min) (point-max))
                 for text = (and (overlay-get overlay 'hotlens) (overlay-get overlay 'after-string))
                 when (and text (string-match-p "[1-9]" text))
                 collect (cons (line-number-at-pos (overlay-end overlay))
                               (substring-no-properties (string-trim text))))))

(defun hotlens-test--await (expected)
  "Wait until the buffer shows the EXPECTED counts."
  (let ((deadline (+ (float-time) 60)))
    (while (and (not (equal (hotlens-test--counts) expected)) (< (float-time) deadline))
      (accept-process-output nil 0.05)))
  (should (equal (hotlens-test--counts) expected)))

(defun hotlens-test--go-to (text)
  "Move to the first TEXT in the buffer, and return its line."
  (goto-char (point-min))
  (search-forward text)
  (goto-char (match-beginning 0))
  (line-number-at-pos))

(defmacro hotlens-test--in-source (&rest body)
  "Run BODY in table.c, once it shows the first run's counts."
  `(let ((inhibit-message t))
     (copy-file (hotlens-test--run-file "first" "visitors.fdata") "visitors.fdata" t)
     (unwind-protect
         (with-current-buffer (find-file "table.c")
           (hotlens-mode)
           (hotlens-test--await (hotlens-test--truth "first"))
           ,@body)
       (dolist (buffer (seq-filter #'buffer-file-name (buffer-list)))
         (with-current-buffer buffer
           (set-buffer-modified-p nil)
           (kill-buffer))))))

(ert-deftest hotlens-works-beside-eglot ()
  (hotlens-test--in-source
   (let ((eglot-sync-connect t)
         (eglot-connect-timeout 60)
         (eglot-autoshutdown t))
     (eglot '(c-mode) (cons 'transient default-directory) 'eglot-lsp-server
            '("clangd" "--background-index=0") '("c"))
     (hotlens-mode)
     (hotlens-test--go-to "hash(address)")
     (should (eq (xref-find-backend) 'eglot))
     (let ((definition (car (xref-backend-definitions 'eglot "LSP identifier at point"))))
       (should (equal (xref-location-line (xref-item-location definition))
                      (hotlens-test--go-to "unsigned hash("))))
     (hotlens-test--await (hotlens-test--truth "first")))))

(ert-deftest hotlens-tints-and-describes-a-hot-line ()
  (hotlens-test--in-source
   (hotlens-test--go-to "strcmp(")
   (should (string-prefix-p "hotlens-line-" (symbol-name (get-char-property (point) 'face))))
   (hotlens-describe-line)
   (with-current-buffer "*hotlens line*"
     (should (string-search "strcmp" (buffer-string))))))

(ert-deftest hotlens-follows-edits ()
  (hotlens-test--in-source
   (insert "// one\n// two\n")
   (let* ((expected (hotlens-test--truth "first" 2))
          (changed (assq (hotlens-test--go-to "strcmp(") expected)))
     (insert "v && ")
     (setcdr changed (concat "~" (cdr changed)))
     (hotlens-test--await expected))))

(ert-deftest hotlens-follows-reloads ()
  (hotlens-test--in-source
   (copy-file (hotlens-test--run-file "second" "visitors.fdata") "visitors.fdata" t)
   (hotlens-test--await (hotlens-test--truth "second"))))

(ert-deftest hotlens-keeps-a-choice-through-a-restart ()
  (hotlens-test--in-source
   (hotlens-select-profile (hotlens-test--run-file "second" "visitors.fdata"))
   (hotlens-test--await (hotlens-test--truth "second"))
   (hotlens-restart)
   (should (string-search "second" (format "%S" (hotlens-server-ask :hotlens/status nil))))
   (hotlens-select-profile nil)
   (hotlens-test--await (hotlens-test--truth "first"))))

(ert-deftest hotlens-takes-a-project-s-own-settings ()
  (hotlens-test--in-source
   (setq-local hotlens-settings `(:profiles ,(hotlens-test--run-file "second" "visitors.fdata")))
   (hotlens-restart)
   (hotlens-test--await (hotlens-test--truth "second"))))

(ert-deftest hotlens-says-why-a-load-failed ()
  (hotlens-test--in-source
   (ert-with-message-capture messages
     (hotlens-select-profile "absent.fdata")
     (with-timeout (60)
       (while (not (string-search "absent.fdata" messages))
         (accept-process-output nil 0.05)))
     (should (string-match-p "hotlens: .*absent\\.fdata" messages)))))

(ert-deftest hotlens-hotspots-lead-to-the-source ()
  (hotlens-test--in-source
   (let ((declaration (save-excursion (hotlens-test--go-to "*find_visitor("))))
     (hotlens-hotspots t)
     (next-error)
     (should (equal (list (buffer-name) (line-number-at-pos)) (list "table.c" declaration))))))

(ert-deftest hotlens-profile-entries-lead-to-the-source ()
  (hotlens-test--in-source
   (let ((declaration (save-excursion (hotlens-test--go-to "*find_visitor("))))
     (find-file "visitors.fdata")
     (hotlens-mode)
     (hotlens-test--go-to "find_visitor 0 ")
     (ert-simulate-command '(xref-find-definitions "find_visitor"))
     (should (equal (list (buffer-name) (line-number-at-pos)) (list "table.c" declaration))))))

(defun hotlens-test--await-share (name)
  "Wait until line 15 shows the true share of that NAME."
  (let ((share (with-temp-buffer (insert-file-contents (hotlens-test--run-file "shares" name)) (buffer-string))))
    (with-timeout (60)
      (while (not (equal (alist-get 15 (hotlens-test--counts)) share))
        (accept-process-output nil 0.05)))
    (should (equal (alist-get 15 (hotlens-test--counts)) share))))

(ert-deftest hotlens-shows-costs-filters-and-callers-in-a-second-project ()
  (hotlens-test--in-source
   (find-file (hotlens-test--run-file "threads" "app.c"))
   (hotlens-mode)
   (hotlens-test--await-share "own")
   (hotlens-select-cost "self")
   (hotlens-test--await-share "self")
   (hotlens-select-cost "own")
   (cl-letf (((symbol-function 'completing-read) (lambda (_ options) (car (assoc "hasher" options)))))
     (hotlens-filter "thread" (hotlens--read-option "thread")))
   (hotlens-test--await-share "hasher")
   (should (equal (hotlens--lighter) " hotlens[thread hasher]"))
   (hotlens-test--go-to "mix(x + i)")
   (hotlens-callers)
   (next-error)
   (should (equal (list (buffer-name) (line-number-at-pos)) '("app.c" 28)))
   (hotlens-clear-filters)
   (hotlens-test--await-share "own")))

(defun hotlens-test--await-assembly (regexp)
  "Wait until the assembly matches REGEXP."
  (with-current-buffer "*hotlens assembly*"
    (with-timeout (60)
      (while (not (string-match-p regexp (buffer-string)))
        (accept-process-output nil 0.05)))
    (should (string-match-p regexp (buffer-substring-no-properties (point-min) (point-max))))))

(defun hotlens-test--assembly-line ()
  "Return the source line that the assembly names last before its point."
  (with-selected-window (get-buffer-window "*hotlens assembly*")
    (save-excursion
      (end-of-line)
      (re-search-backward "\\.[ch]:\\([0-9]+\\)")
      (string-to-number (match-string 1)))))

(ert-deftest hotlens-assembly-is-linked-with-the-source ()
  (hotlens-test--in-source
   (find-file (hotlens-test--run-file "sieve" "src/digits.h"))
   (hotlens-mode)
   (hotlens-test--await '((6 . "479") (7 . "479") (8 . "479")))
   (hotlens-test--go-to "sum += ")
   (cl-letf (((symbol-function 'completing-read) (lambda (_ options &rest _) (caar options))))
     (hotlens-assembly))
   (hotlens-test--await-assembly "\\`step\n\\(.*\n\\)*.*digits.h:7  sum \\+= .*\n.* 475 ")
   (should (= (hotlens-test--assembly-line) 7))
   (ert-simulate-command '(forward-line 1))
   (should (= (hotlens-test--assembly-line) 8))

   (save-excursion (goto-char (point-min)) (insert "// one\n"))
   (hotlens-test--await-assembly "digits.h:8  sum \\+= ")
   (select-window (get-buffer-window "*hotlens assembly*"))
   (ert-simulate-command '(goto-char 1))
   (ert-simulate-command '(search-forward "while (n > 0)"))
   (with-selected-window (get-buffer-window "digits.h")
     (should (= (line-number-at-pos) 7)))
   (search-forward "sum += ")
   (hotlens-assembly-visit)
   (should (equal (list (buffer-name) (line-number-at-pos)) '("digits.h" 8)))

   (let ((hotlens-assembly-syntax "att"))
     (hotlens-reload)
     (hotlens-test--await-assembly "%eax"))
   (kill-buffer "*hotlens assembly*")))

(defun hotlens-test--own-messages (messages)
  "Return the lines of MESSAGES that are about hotlens."
  (seq-filter (lambda (line) (string-search "hotlens" line)) (string-lines messages)))

(ert-deftest hotlens-reports-a-crash-once-and-restarts ()
  (hotlens-test--in-source
   (ert-with-message-capture messages
     (signal-process (jsonrpc-name (hotlens-server-connection)) 'SIGKILL)
     (hotlens-test--await nil)
     (hotlens-restart)
     (hotlens-test--await (hotlens-test--truth "first"))
     (should (equal (hotlens-test--own-messages messages)
                    '("hotlens: the server stopped; M-x hotlens-restart starts it again"))))))

(ert-deftest hotlens-reports-a-missing-server-once-and-restarts ()
  (hotlens-test--in-source
   (ert-with-message-capture messages
     (let ((hotlens-server-command '("no-such-hotlens" "serve")))
       (hotlens-restart)
       (with-current-buffer (find-file-noselect "main.c")
         (hotlens-mode)))
     (hotlens-test--await nil)
     (let ((reports (hotlens-test--own-messages messages)))
       (should (length= reports 1))
       (should (string-match-p "no-such-hotlens was not found.*hotlens-restart" (car reports)))))
   (hotlens-restart)
   (hotlens-test--await (hotlens-test--truth "first"))))

(ert-deftest hotlens-stops-the-server-with-the-last-buffer ()
  (hotlens-test--in-source
   (let ((connection (hotlens-server-connection)))
     (hotlens-mode -1)
     (should-not (hotlens-test--counts))
     (should-not (jsonrpc-running-p connection)))))

(provide 'hotlens-test)
;;; hotlens-test.el ends here
