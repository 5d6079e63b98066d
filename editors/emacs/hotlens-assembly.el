;;; hotlens-assembly.el --- Instructions beside their source  -*- lexical-binding: t -*-

;;; Commentary:

;; `hotlens-assembly' shows a function's instructions with their counts, in a
;; window beside the source.  Point is linked both ways.

;;; Code:

(require 'hotlens-server)

(defcustom hotlens-assembly-syntax "intel"
  "How x86-64 instructions are written."
  :type '(choice (const "intel") (const "att"))
  :group 'hotlens)

(defface hotlens-linked '((t :inherit link :underline nil))
  "Face of the mark on the lines that belong to the one at point." :group 'hotlens)

(defconst hotlens-assembly--name "*hotlens assembly*")

(defconst hotlens-assembly--timeout 120
  "How many seconds a listing may take.  It reads the program's debug info.")

(defvar-local hotlens-assembly--source nil
  "The buffer that the view was opened from.")

(defvar-local hotlens-assembly--listing nil
  "The server's latest answer.")

(defvar-local hotlens-assembly--files nil
  "The names of the listing's source files, as a vector.")

(defvar hotlens-assembly--marks nil
  "The overlays on the lines that belong to the one at point.")

(defvar hotlens-assembly--place nil
  "The buffer and the line that point was in after the last command.")

(defvar hotlens-assembly--requests 0
  "Counts the requests, so that a late answer is ignored.")

;;;; The link

(defun hotlens-assembly--position (line)
  "Return the start of LINE, which counts from 0."
  (save-excursion
    (without-restriction
      (goto-char (point-min))
      (pos-bol (1+ line)))))

(defun hotlens-assembly--sources ()
  "Return the sources of the row at point as (FILE . LINE), the user's own first."
  (mapcar (lambda (source) (cons (aref hotlens-assembly--files (plist-get source :file)) (plist-get source :line)))
          (plist-get (get-text-property (pos-bol) 'hotlens-row) :sources)))

(defun hotlens-assembly--rows (file line)
  "Return where the rows start that LINE of FILE leads to, hottest first."
  (let ((source (list :file (seq-position hotlens-assembly--files file) :line line))
        (start (point-min))
        rows)
    (while (< start (point-max))
      (let ((row (get-text-property start 'hotlens-row)))
        (when (seq-contains-p (plist-get row :sources) source)
          (push (cons start (or (plist-get row :share) 0)) rows)))
      (setq start (next-single-property-change start 'hotlens-row nil (point-max))))
    (mapcar #'car (sort (nreverse rows) :key (lambda (row) (- (cdr row))) :lessp #'<))))

(defun hotlens-assembly--mark (window starts move)
  "Mark the lines at STARTS in WINDOW.  If MOVE, put its point on the first."
  (dolist (start starts)
    (let ((overlay (make-overlay start start (window-buffer window))))
      (overlay-put overlay 'before-string
                   (propertize " " 'display (if (display-graphic-p)
                                                '(left-fringe vertical-bar hotlens-linked)
                                              `((margin left-margin) ,(propertize "▌" 'face 'hotlens-linked)))))
      (push overlay hotlens-assembly--marks)))
  (when (and starts (not (display-graphic-p)) (not (car (window-margins window))))
    (set-window-margins window 1 (cdr (window-margins window))))
  (when (and move starts)
    (set-window-point window (car starts))))

(defun hotlens-assembly--link (move)
  "Mark what belongs to the line at point on the other side.  If MOVE, go there."
  (mapc #'delete-overlay hotlens-assembly--marks)
  (setq hotlens-assembly--marks nil)
  (when-let* ((view (get-buffer-window hotlens-assembly--name)))
    (with-current-buffer (window-buffer)
      (if (eq (selected-window) view)
          (pcase-dolist (`(,file . ,line) (seq-uniq (hotlens-assembly--sources) (lambda (a b) (equal (car a) (car b)))))
            (when-let* ((buffer (get-file-buffer file))
                        (window (get-buffer-window buffer)))
              (hotlens-assembly--mark window (with-current-buffer buffer (list (hotlens-assembly--position line))) move)))
        (when-let* ((file buffer-file-name)
                    (line (1- (line-number-at-pos nil t))))
          (hotlens-assembly--mark view (with-current-buffer (window-buffer view) (hotlens-assembly--rows file line)) move))))))

(defun hotlens-assembly--follow-point ()
  "Link the line at point, if that is another one.
Entering a window leaves the other side where it is."
  (let ((before hotlens-assembly--place))
    (setq hotlens-assembly--place (cons (current-buffer) (line-number-at-pos nil t)))
    (unless (equal before hotlens-assembly--place)
      (hotlens-assembly--link (eq (car before) (current-buffer))))))

(defun hotlens-assembly-visit ()
  "Go to the source of the instruction at point."
  (interactive)
  (pcase-let ((`(,file . ,line) (or (car (hotlens-assembly--sources)) (user-error "This row has no source here"))))
    (find-file-other-window file)
    (goto-char (hotlens-assembly--position line))
    (back-to-indentation)))

;;;; The view

(defvar-keymap hotlens-assembly-mode-map
  "RET" #'hotlens-assembly-visit)

(define-derived-mode hotlens-assembly-mode special-mode "Assembly"
  "A function's instructions with their counts."
  (setq truncate-lines t
        buffer-undo-list t)
  (setq-local revert-buffer-function (lambda (&rest _) (hotlens-assembly-refresh)))
  (add-hook 'post-command-hook #'hotlens-assembly--follow-point)
  (add-hook 'kill-buffer-hook #'hotlens-assembly--close nil t))

(defun hotlens-assembly--close ()
  "Stop following point."
  (remove-hook 'post-command-hook #'hotlens-assembly--follow-point)
  (mapc #'delete-overlay hotlens-assembly--marks))

(defun hotlens-assembly--row-text (row)
  "Return the line that shows ROW."
  (cl-destructuring-bind (&key text note heading level &allow-other-keys) row
    (let ((line (concat (propertize text 'face (and heading 'bold)) (propertize (or note "") 'face 'shadow) "\n")))
      (when level
        (add-face-text-property 0 (length line) (intern (format "hotlens-line-%d" level)) t line))
      (propertize line 'hotlens-row row))))

(defun hotlens-assembly--draw (listing)
  "Fill the current buffer with LISTING, and keep its windows on their lines."
  (let ((inhibit-read-only t)
        (windows (mapcar (lambda (window)
                           (list window (line-number-at-pos (window-start window)) (line-number-at-pos (window-point window))))
                         (get-buffer-window-list nil nil t))))
    (setq hotlens-assembly--listing listing
          hotlens-assembly--files (vconcat (mapcar #'hotlens-server-file (plist-get listing :files))))
    (erase-buffer)
    (insert (mapconcat #'hotlens-assembly--row-text (plist-get listing :rows)))
    (pcase-dolist (`(,window ,start ,point) windows)
      (set-window-start window (hotlens-assembly--position (1- start)) t)
      (set-window-point window (hotlens-assembly--position (1- point))))
    (hotlens-assembly--link nil)))

(defun hotlens-assembly--params (function)
  "Return the parameters that ask for FUNCTION in the current buffer's project."
  `(,@(hotlens-server-document) :syntax ,hotlens-assembly-syntax ,@(and function (list :function function))))

(defun hotlens-assembly-refresh ()
  "Fetch the listing again, if there is a view."
  (when-let* ((view (get-buffer hotlens-assembly--name))
              (source (buffer-local-value 'hotlens-assembly--source view)))
    (let* ((function (plist-get (buffer-local-value 'hotlens-assembly--listing view) :function))
           (request (cl-incf hotlens-assembly--requests))
           (jsonrpc-default-request-timeout hotlens-assembly--timeout)
           (draw (lambda (listing)
                   (when (and (= request hotlens-assembly--requests) (buffer-live-p view))
                     (with-current-buffer view (hotlens-assembly--draw listing))))))
      (if (and (buffer-live-p source) (with-current-buffer source (hotlens-server-connection)))
          (with-current-buffer source
            (hotlens-server-ask-later :hotlens/assembly (hotlens-assembly--params function) draw))
        (funcall draw `(:function ,function :rows [(:text "The source is closed, or the hotlens server is not running.")]))))))

(defun hotlens-assembly-follow-source ()
  "Refresh the view if it shows code of the current buffer."
  (when-let* ((view (get-buffer hotlens-assembly--name)))
    (when (or (eq (current-buffer) (buffer-local-value 'hotlens-assembly--source view))
              (seq-contains-p (buffer-local-value 'hotlens-assembly--files view) buffer-file-name))
      (hotlens-assembly-refresh))))

(defun hotlens-assembly--choose (choices)
  "Read one of the server's CHOICES, and return its value."
  (let* ((options (mapcar (lambda (option)
                            (cons (format "%s  %s" (plist-get option :label) (plist-get option :detail))
                                  (plist-get option :value)))
                          (plist-get choices :options)))
         (completion-extra-properties '(:display-sort-function identity :cycle-sort-function identity)))
    (cdr (assoc (completing-read (format-prompt (plist-get choices :prompt) (caar options))
                                 options nil t nil nil (caar options))
                options))))

;;;###autoload
(defun hotlens-assembly (&optional function)
  "Show the instructions of the function that holds the line at point.
If several do, ask for one.  FUNCTION is the server's name for that one."
  (interactive)
  (let ((source (current-buffer))
        (listing (let ((jsonrpc-default-request-timeout hotlens-assembly--timeout))
                   (hotlens-server-ask :hotlens/assembly
                                       `(,@(hotlens-assembly--params function) :line ,(1- (line-number-at-pos nil t)))))))
    (cond ((plist-get listing :problem) (user-error "hotlens: %s" (plist-get listing :problem)))
          ((plist-get listing :choices)
           (hotlens-assembly (hotlens-assembly--choose (plist-get listing :choices))))
          (t (cl-incf hotlens-assembly--requests)
             (setq hotlens-assembly--place (cons source (line-number-at-pos nil t)))
             (with-current-buffer (get-buffer-create hotlens-assembly--name)
               (hotlens-assembly-mode)
               (setq hotlens-assembly--source source)
               (let ((window (display-buffer (current-buffer) '((display-buffer-reuse-window display-buffer-in-direction)
                                                                (direction . right)))))
                 (hotlens-assembly--draw listing)
                 (set-window-point window (hotlens-assembly--position (plist-get listing :start)))))))))

(provide 'hotlens-assembly)
;;; hotlens-assembly.el ends here
