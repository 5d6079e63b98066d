;;; hotlens.el --- Profile counts on source lines  -*- lexical-binding: t -*-

;; Version: 0.1.0
;; Package-Requires: ((emacs "30.1"))
;; Keywords: tools

;;; Commentary:

;; `hotlens-mode' shows each line's count from the project's profile, and
;; tints the hot lines.  It has a connection of its own, so Eglot or lsp-mode
;; keeps the main language server.
;;
;;   (add-hook 'c-mode-common-hook #'hotlens-mode)

;;; Code:

(require 'compile)
(require 'xref)
(require 'hotlens-assembly)
(require 'hotlens-record)
(require 'hotlens-server)

;;;; Faces

(defmacro hotlens--define-line-face (level dark light)
  "Define the face of lines at LEVEL, with a DARK and a LIGHT background."
  `(defface ,(intern (format "hotlens-line-%d" level))
     '((((min-colors 256) (background dark)) :background ,dark :extend t)
       (((min-colors 256) (background light)) :background ,light :extend t))
     ,(format "Face of lines at heat level %d of 5." level)
     :group 'hotlens))

(hotlens--define-line-face 1 "#29251b" "#fefbef")
(hotlens--define-line-face 2 "#352a1b" "#fef5e1")
(hotlens--define-line-face 3 "#432e1c" "#feebd6")
(hotlens--define-line-face 4 "#522f1e" "#fddfce")
(hotlens--define-line-face 5 "#642d22" "#fbcfc6")

(defface hotlens-count '((t :inherit shadow))
  "Face of the counts of lines that ran little." :group 'hotlens)
(defface hotlens-hot-count '((t :inherit warning))
  "Face of the counts of tinted lines." :group 'hotlens)
(defface hotlens-never-ran '((t :inherit font-lock-constant-face))
  "Face of the zero of lines that never ran." :group 'hotlens)
(defface hotlens-unsure '((t :inherit (italic shadow)))
  "Face of stale and unknown counts." :group 'hotlens)
(defface hotlens-better '((t :inherit success))
  "Face of changes for the better." :group 'hotlens)
(defface hotlens-worse '((t :inherit error))
  "Face of changes for the worse." :group 'hotlens)

;;;; Overlays

(defun hotlens--count-text (heat)
  "Return the text that follows a line with HEAT."
  (cl-destructuring-bind (&key state display level change &allow-other-keys) heat
    (concat "  "
            (propertize display 'face (pcase state
                                        ("zero" 'hotlens-never-ran)
                                        ((or "stale" "unknown") 'hotlens-unsure)
                                        (_ (if (> level 0) 'hotlens-hot-count 'hotlens-count))))
            (when-let* ((face (pcase (plist-get change :trend)
                                ("better" 'hotlens-better)
                                ("worse" 'hotlens-worse))))
              (propertize (concat " " (plist-get change :label)) 'face face)))))

(defun hotlens--add-overlay (start end &rest properties)
  "Cover START to END with an overlay that has PROPERTIES."
  (let ((overlay (make-overlay start end nil t)))
    (cl-loop for (key value) on `(hotlens t evaporate t ,@properties) by #'cddr
             do (overlay-put overlay key value))))

(defun hotlens--draw-line (heat)
  "Show HEAT on the line at point."
  (let* ((level (plist-get heat :level))
         (tint (and (> level 0)
                    (not (equal (plist-get heat :state) "stale"))
                    (intern (format "hotlens-line-%d" level))))
         (text (hotlens--count-text heat)))
    ;; Keeps the cursor before the count when it is at the line's end.
    (put-text-property 0 1 'cursor t text)
    (when tint
      (add-face-text-property 0 (length text) tint t text)
      (hotlens--add-overlay (pos-bol) (pos-bol 2) 'face tint 'priority -60))
    (hotlens--add-overlay (pos-bol) (pos-eol) 'after-string text)))

(defvar-local hotlens--filter nil
  "The filter that the buffer's counts have passed, in words, or nil.")

(defun hotlens--lighter ()
  "Return the mode's text in the mode line, which names an active filter."
  (if hotlens--filter
      (propertize (format " hotlens[%s]" (string-replace "%" "%%" hotlens--filter)) 'face 'warning)
    " hotlens"))

(defun hotlens--draw (file-heat)
  "Replace the buffer's counts with those of FILE-HEAT."
  (setq hotlens--filter (plist-get file-heat :filter))
  (force-mode-line-update)
  (save-excursion
    (without-restriction
      (remove-overlays nil nil 'hotlens t)
      (goto-char (point-min))
      (let ((here 0))
        (seq-doseq (heat (plist-get file-heat :lines))
          (forward-line (- (plist-get heat :line) here))
          (setq here (plist-get heat :line))
          (hotlens--draw-line heat))))))

(defun hotlens--refresh ()
  "Fetch the buffer's counts and draw them."
  (if (not (hotlens-server-connection))
      (hotlens--draw nil)
    (let ((tick (buffer-chars-modified-tick)))
      (hotlens-server-ask-later
       :hotlens/heat `(,@(hotlens-server-document) :cost "selected")
       (lambda (heat)
         ;; After a later edit, another request follows.
         (when (= tick (buffer-chars-modified-tick))
           (hotlens--draw heat))))))
  (hotlens-assembly-follow-source))

(defvar-local hotlens--timer nil
  "The timer that waits for a pause in typing.")

(defun hotlens--follow-edit (&rest _)
  "Refresh the counts once typing pauses."
  (when hotlens--timer
    (cancel-timer hotlens--timer))
  (let ((buffer (current-buffer)))
    (setq hotlens--timer
          (run-with-timer 0.2 nil (lambda ()
                                    (when (buffer-live-p buffer)
                                      (with-current-buffer buffer (hotlens--refresh))))))))

;;;; The mode

;;;###autoload
(define-minor-mode hotlens-mode
  "Show profile counts on the lines of this file.
In a text profile, make \\[xref-find-definitions] go to an entry's source."
  :lighter (:eval (hotlens--lighter))
  :group 'hotlens
  (unless (and buffer-file-name (not (file-remote-p buffer-file-name)))
    (setq hotlens-mode nil))
  (pcase-dolist (`(,hook . ,function)
                 '((after-change-functions . hotlens--follow-edit)
                   (hotlens-server-update-hook . hotlens--refresh)
                   (xref-backend-functions . hotlens--xref-backend)
                   (kill-buffer-hook . hotlens--turn-off)
                   (change-major-mode-hook . hotlens--turn-off)))
    (if hotlens-mode (add-hook hook function nil t) (remove-hook hook function t)))
  (if hotlens-mode (hotlens-server-join) (hotlens-server-leave))
  (hotlens--refresh))

(defun hotlens--turn-off ()
  "Turn `hotlens-mode' off."
  (hotlens-mode -1))

;;;; From a profile to its source

(defun hotlens--definitions ()
  "Return the source locations of the profile entry at point."
  (let ((found (hotlens-server-ask :textDocument/definition (hotlens-server-position))))
    (if (vectorp found) (append found nil) (and found (list found)))))

(defun hotlens--xref-backend ()
  "Claim the entries of profiles, and leave source files to other backends."
  (and (hotlens-server-connection) (hotlens--definitions) 'hotlens))

(cl-defmethod xref-backend-identifier-at-point ((_ (eql 'hotlens)))
  "Name the profile entry at point."
  (or (thing-at-point 'symbol t) "entry"))

(cl-defmethod xref-backend-identifier-completion-table ((_ (eql 'hotlens)))
  "Offer no names: an entry is known by its place."
  nil)

(cl-defmethod xref-backend-definitions ((_ (eql 'hotlens)) identifier)
  "Return the source of the profile entry at point, which is named IDENTIFIER."
  (mapcar (lambda (location)
            (pcase-let ((`(,file . ,line) (hotlens-server-place location)))
              (xref-make identifier (xref-make-file-location file line 0))))
          (hotlens--definitions)))

;;;; Commands

(defun hotlens--show (name text &optional mode)
  "Show TEXT in the buffer NAME, in MODE or `special-mode'."
  (let ((directory default-directory))
    (with-current-buffer (get-buffer-create name)
      (let ((inhibit-read-only t))
        (erase-buffer)
        (insert text))
      (funcall (or mode #'special-mode))
      (setq default-directory directory)
      (goto-char (point-min))
      (display-buffer (current-buffer)))))

(defun hotlens-describe-line ()
  "Show the current line's count, branches, calls and inlined copies."
  (interactive)
  (let ((hover (hotlens-server-ask :textDocument/hover (hotlens-server-position))))
    (unless hover
      (user-error "The profile says nothing of this line"))
    (hotlens--show "*hotlens line*" (plist-get (plist-get hover :contents) :value))))

(defun hotlens--row (location text)
  "Return a row with TEXT that leads to an LSP LOCATION, which may be nil."
  (let ((place (and location (hotlens-server-place location))))
    (format "%-28s%s\n" (if place (format "%s:%d: " (file-relative-name (car place)) (cdr place)) "") text)))

(define-derived-mode hotlens-hotspots-mode compilation-mode "Hotspots"
  "A ranked list, through which \\[next-error] steps."
  (setq-local compilation-error-regexp-alist '(("^\\([^ \n].*?\\):\\([0-9]+\\): " 1 2 nil 0))
              compilation-skip-threshold 0)
  (setq next-error-last-buffer (current-buffer)))

(defun hotlens-hotspots (&optional functions)
  "List the hottest lines, or with a prefix argument the hottest FUNCTIONS."
  (interactive "P")
  (let* ((hotspots (hotlens-server-ask :hotlens/hotspots `(:folder ,(hotlens-server-uri) :cost "selected")))
         (rows (vconcat (plist-get hotspots (if functions :functions :lines)) (plist-get hotspots :notOwn))))
    (when (seq-empty-p rows)
      (user-error "No counts; M-x hotlens-doctor says why"))
    (hotlens--show "*hotlens hotspots*"
                   (format "Hottest first: %s\n\n%s" (plist-get hotspots :view)
                           (mapconcat (lambda (hot) (hotlens--row (plist-get hot :location) (plist-get hot :row))) rows))
                   #'hotlens-hotspots-mode)))

(defun hotlens--call-row (item call)
  "Return the row for a CALL to or from ITEM.  It leads to the line that calls."
  (cl-destructuring-bind (&key from to ((:fromRanges ranges)) &allow-other-keys) call
    (let ((other (or from to)))
      (hotlens--row (if (seq-empty-p ranges) other `(:uri ,(plist-get (or from item) :uri) :range ,(elt ranges 0)))
                    (format "%s  %s" (plist-get other :name) (plist-get other :detail))))))

(defun hotlens-callers (&optional callees)
  "List who calls the function at point, or with a prefix argument its CALLEES."
  (interactive "P")
  (let ((item (or (seq-first (append (hotlens-server-ask :textDocument/prepareCallHierarchy (hotlens-server-position)) nil))
                  (user-error "The profile has no function at this line"))))
    (hotlens--show "*hotlens calls*"
                   (format "%s of %s\n\n%s" (if callees "Callees" "Callers") (plist-get item :name)
                           (mapconcat (apply-partially #'hotlens--call-row item)
                                      (hotlens-server-ask (if callees :callHierarchy/outgoingCalls :callHierarchy/incomingCalls)
                                                          `(:item ,item))))
                   #'hotlens-hotspots-mode)))

(defun hotlens--read-option (key)
  "Read one of the server's options for KEY, or other text, and return its value."
  (let* ((answer (hotlens-server-ask :hotlens/options
                                     `(:folder ,(hotlens-server-uri) :key ,key :line ,(1- (line-number-at-pos nil t)))))
         (options (seq-map (lambda (option) (cons (plist-get option :label) option)) (plist-get answer :options)))
         (completion-extra-properties
          `(:annotation-function ,(lambda (label) (concat "  " (plist-get (cdr (assoc label options)) :detail)))))
         (text (completing-read (concat (plist-get answer :prompt) ": ") options)))
    (or (plist-get (cdr (assoc text options)) :value) text)))

(defun hotlens-select-cost (cost)
  "Rank and tint by COST, which is \"own\", \"self\" or \"inclusive\"."
  (interactive (list (hotlens--read-option "cost")))
  (hotlens-server-select (list :cost cost)))

(defun hotlens-filter (key value)
  "Show only the samples whose KEY, such as \"thread\", is VALUE."
  (interactive (let ((key (completing-read "Filter by: " '("thread" "process" "label" "time" "focus") nil t)))
                 (list key (hotlens--read-option key))))
  (hotlens-server-select (list (intern (concat ":" key)) value)))

(defun hotlens-clear-filters ()
  "Show all samples again."
  (interactive)
  (hotlens-server-select '(:thread "" :process "" :label "" :time "" :focus "")))

(defun hotlens--read (prompt choices)
  "Read one of CHOICES, or other text, with PROMPT.  Return nil for no text."
  (let ((answer (completing-read (format-prompt prompt "as the settings say") choices)))
    (and (not (string-empty-p answer)) answer)))

(defun hotlens--offers ()
  "Return the paths of the profiles that were found in this buffer's project."
  (seq-mapcat (lambda (offer) (plist-get offer :paths)) (plist-get (hotlens-server-folder) :offers)))

(defun hotlens-select-profile (profile)
  "Show the counts of PROFILE."
  (interactive (list (hotlens--read "Profile" (hotlens--offers))))
  (hotlens-server-select (list :profiles (and profile (vector profile)))))

(defun hotlens-select-metric (metric)
  "Show the profile's METRIC."
  (interactive (list (hotlens--read "Metric" (append (plist-get (hotlens-server-folder) :metrics) nil))))
  (hotlens-server-select (list :metric metric)))

(defun hotlens-select-baseline (baseline)
  "Compare with BASELINE, which is a profile, \"previous\" or \"none\"."
  (interactive (list (hotlens--read "Baseline" `("previous" "none" ,@(hotlens--offers)))))
  (hotlens-server-select (list :baseline baseline)))

(defun hotlens-doctor ()
  "Show what hotlens found, what matches, and what to do about the rest."
  (interactive)
  (hotlens--show "*hotlens doctor*" (plist-get (hotlens-server-ask :hotlens/doctor nil) :text)))

(defun hotlens-reload ()
  "Load the profile again."
  (interactive)
  (hotlens-server-ask :hotlens/reload nil))

(provide 'hotlens)
;;; hotlens.el ends here
