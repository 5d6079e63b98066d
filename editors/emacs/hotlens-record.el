;;; hotlens-record.el --- Profile a program  -*- lexical-binding: t -*-

;;; Commentary:

;; Runs hotlens record in a buffer that the user sees and can type in, and
;; shows the profile when it ends.

;;; Code:

(require 'compile)
(require 'hotlens-server)

(defvar hotlens-record--last nil
  "An alist of each project's directory and its last command.")

(defun hotlens-record--programs ()
  "Return the current project's directory and the programs in it, as a plist."
  (hotlens-server-ask :hotlens/programs `(:folder ,(hotlens-server-uri))))

(defun hotlens-record--last (programs)
  "Return the last command in the project that has PROGRAMS, or nil."
  (cdr (assoc (plist-get programs :directory) hotlens-record--last)))

(defun hotlens-record--read ()
  "Read a command, offering the last one and the project's programs."
  (let* ((programs (hotlens-record--programs))
         (commands (delete-dups (delq nil (cons (hotlens-record--last programs)
                                                (append (plist-get programs :commands) nil)))))
         ;; A space starts an argument here, and completes nothing.
         (minibuffer-local-completion-map (define-keymap :parent minibuffer-local-completion-map
                                            "SPC" #'self-insert-command)))
    (completing-read (format-prompt "Profile" (car commands)) commands nil nil nil nil (car commands))))

(defun hotlens-record--modified (file)
  "Return when FILE was written, or nil if there is none."
  (file-attribute-modification-time (file-attributes file)))

(defun hotlens-record--show (profile compare)
  "Show PROFILE in the current project; if COMPARE, against the run before it."
  (let* ((previous (concat profile ".old"))
         (baseline (and compare (file-exists-p previous) previous))
         (chosen (plist-get (plist-get (hotlens-server-folder) :selection) :baseline)))
    ;; The run before a new command may be of another program.
    (hotlens-server-select `(:profiles [,profile] :metric nil
                             ,@(and (or baseline (equal chosen previous)) `(:baseline ,baseline))))))

(defun hotlens-record--run (programs command compare)
  "Record COMMAND in the project that has PROGRAMS.
If COMPARE, show the result against the run before."
  (setf (alist-get (plist-get programs :directory) hotlens-record--last nil nil #'equal) command)
  (let* ((source (current-buffer))
         (hotlens (executable-find (car hotlens-server-command)))
         (default-directory (file-name-as-directory (plist-get programs :directory)))
         (profile (expand-file-name "hotlens.pprof"))
         (before (hotlens-record--modified profile))
         (shell-file-name "/bin/sh"))
    (with-current-buffer (compilation-start (format "%s record %s" (shell-quote-argument hotlens) command)
                                            t (lambda (_mode) "*hotlens record*"))
      (setq-local compilation-finish-functions
                  (list (lambda (_buffer _outcome)
                          ;; The exit status is the program's, and one that fails leaves a profile too.
                          (when (and (buffer-live-p source) (not (equal (hotlens-record--modified profile) before)))
                            (with-current-buffer source
                              (when (hotlens-server-connection)
                                (hotlens-record--show profile compare))))))))))

(defun hotlens-profile-program (command)
  "Run the shell COMMAND in the project, and show where it spends its time.
Start it with --wall to see where it waits too, or with --exact to count
how often each line runs."
  (interactive (list (hotlens-record--read)))
  (hotlens-record--run (hotlens-record--programs) command nil))

(defun hotlens-profile-again ()
  "Profile the last command again, and compare with its run."
  (interactive)
  (let ((programs (hotlens-record--programs)))
    (if-let* ((command (hotlens-record--last programs)))
        (hotlens-record--run programs command t)
      (call-interactively #'hotlens-profile-program))))

(provide 'hotlens-record)
;;; hotlens-record.el ends here
