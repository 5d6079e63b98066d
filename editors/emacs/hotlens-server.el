;;; hotlens-server.el --- The connection to hotlens  -*- lexical-binding: t -*-

;;; Commentary:

;; Runs one server for each project while it has a buffer, and keeps the
;; server's copy of each buffer's text up to date.

;;; Code:

(require 'jsonrpc)
(require 'project)
(require 'url-util)

(defgroup hotlens nil
  "Profile counts on source lines."
  :group 'tools)

(defcustom hotlens-server-command '("hotlens" "serve")
  "The program and arguments that start the server."
  :type '(repeat string)
  :risky t)

(defcustom hotlens-settings nil
  "The server's settings, such as (:baseline \"previous\").
They win over .hotlens.toml, and take effect on `hotlens-restart'."
  :type 'plist
  :risky t)

(defvar hotlens-server-update-hook nil
  "Run in a project's buffers when its server has loaded a profile, or stopped.")

(defvar hotlens-server--connections nil
  "An alist from each project's root to its connection.
A failed server stays in it as nil, so that its failure is reported once.")

(defvar-local hotlens-server-root nil
  "The root of the project whose server has this buffer.")

(defvar-local hotlens-server--sent nil
  "The modification tick of the text that the server has, or nil if it has none.")

(defun hotlens-server-connection ()
  "Return the current buffer's connection, or nil if there is none."
  (cdr (assoc hotlens-server-root hotlens-server--connections)))

(defun hotlens-server--buffers (root)
  "Return the buffers of the server at ROOT."
  (seq-filter (lambda (buffer) (equal root (buffer-local-value 'hotlens-server-root buffer)))
              (buffer-list)))

;;;; Names of files and places

(defun hotlens-server--uri (file)
  "Return the URI of FILE."
  (concat "file://" (unless (string-prefix-p "/" file) "/")
          (mapconcat #'url-hexify-string (split-string file "/") "/")))

(defun hotlens-server-place (location)
  "Return (FILE . LINE) for an LSP LOCATION, with LINE counted from 1."
  (let* ((path (string-remove-prefix "file://" (plist-get location :uri)))
         (file (decode-coding-string (url-unhex-string path t) 'utf-8)))
    (cons (if (eq system-type 'windows-nt) (string-remove-prefix "/" file) file)
          (1+ (plist-get (plist-get (plist-get location :range) :start) :line)))))

(defun hotlens-server-document ()
  "Return the parameters that name the current buffer."
  `(:textDocument (:uri ,(hotlens-server--uri buffer-file-name))))

(defun hotlens-server-position ()
  "Return the parameters that name point, in UTF-16 code units."
  (without-restriction
    (let ((before (encode-coding-string (buffer-substring (pos-bol) (point)) 'utf-16le)))
      `(,@(hotlens-server-document)
        :position (:line ,(1- (line-number-at-pos)) :character ,(/ (length before) 2))))))

;;;; Starting and stopping

(defun hotlens-server--announce (root)
  "Run `hotlens-server-update-hook' in the buffers of the server at ROOT."
  (dolist (buffer (hotlens-server--buffers root))
    (with-current-buffer buffer
      (run-hooks 'hotlens-server-update-hook))))

(defun hotlens-server--fail (root reason)
  "Tell the user that the server at ROOT is down, and the REASON."
  (setf (alist-get root hotlens-server--connections nil nil #'equal) nil)
  (message "hotlens: %s; M-x hotlens-restart starts it again" reason)
  (hotlens-server--announce root))

(defun hotlens-server--connect (root)
  "Start a server at ROOT, and return its connection once it is ready."
  (let* ((name (format "hotlens %s" root))
         (connection
          (make-instance
           'jsonrpc-process-connection
           :name name
           :events-buffer-config '(:size 0)
           :process (lambda ()
                      (make-process :name name :command hotlens-server-command
                                    :connection-type 'pipe :coding 'utf-8-emacs-unix :noquery t
                                    :stderr (get-buffer-create (format "*%s stderr*" name))))
           :notification-dispatcher (lambda (_ method _params)
                                      (when (eq method 'hotlens/didReload)
                                        (hotlens-server--announce root)))
           :on-shutdown (lambda (connection)
                          (when (rassq connection hotlens-server--connections)
                            (hotlens-server--fail root "the server stopped"))))))
    (jsonrpc-request connection :initialize
                     `(:processId ,(emacs-pid)
                       :rootUri ,(hotlens-server--uri (directory-file-name root))
                       :capabilities (:textDocument (:hover (:contentFormat ["plaintext"])))
                       :initializationOptions ,hotlens-settings))
    (jsonrpc-notify connection :initialized (make-hash-table))
    connection))

(defun hotlens-server--start (root)
  "Start the server at ROOT, or say why it cannot be."
  (if (not (executable-find (car hotlens-server-command)))
      (hotlens-server--fail root (format "%s was not found (see hotlens-server-command)"
                                         (car hotlens-server-command)))
    (condition-case nil
        (push (cons root (hotlens-server--connect root)) hotlens-server--connections)
      (error (hotlens-server--fail root "the server failed to start")))))

(defun hotlens-server--stop (root)
  "Stop the server at ROOT, and forget it."
  (let ((entry (assoc root hotlens-server--connections)))
    (setq hotlens-server--connections (delq entry hotlens-server--connections))
    (when (cdr entry)
      (delete-process (jsonrpc-name (cdr entry)))
      (jsonrpc-shutdown (cdr entry) t))))

(defun hotlens-server-join ()
  "Give the current buffer to its project's server, starting that if need be."
  (setq hotlens-server-root
        (expand-file-name (or (locate-dominating-file default-directory ".hotlens.toml")
                              (and-let* ((project (project-current))) (project-root project))
                              default-directory)))
  (unless (assoc hotlens-server-root hotlens-server--connections)
    (hotlens-server--start hotlens-server-root)))

(defun hotlens-server-leave ()
  "Take the current buffer from its server, which stops with its last one."
  (when-let* ((root hotlens-server-root))
    (when (and hotlens-server--sent (hotlens-server-connection))
      (jsonrpc-notify (hotlens-server-connection) :textDocument/didClose (hotlens-server-document)))
    (setq hotlens-server-root nil
          hotlens-server--sent nil)
    (unless (hotlens-server--buffers root)
      (hotlens-server--stop root))))

(defun hotlens-restart ()
  "Start every project's server anew."
  (interactive)
  (dolist (root (mapcar #'car hotlens-server--connections))
    (hotlens-server--stop root)
    (dolist (buffer (hotlens-server--buffers root))
      (with-current-buffer buffer
        (setq hotlens-server--sent nil)))
    (hotlens-server--start root)
    (hotlens-server--announce root)))

;;;; Requests

(defun hotlens-server--synchronized ()
  "Return the current buffer's connection, having sent it the buffer's text."
  (let ((connection (or (hotlens-server-connection)
                        (user-error "No hotlens server here; see hotlens-mode and hotlens-restart")))
        (tick (buffer-chars-modified-tick))
        (sent hotlens-server--sent))
    (unless (eql tick sent)
      (setq hotlens-server--sent tick)
      (let ((document `(:uri ,(hotlens-server--uri buffer-file-name) :version ,tick))
            (text (hotlens-server--text)))
        (if sent
            (jsonrpc-notify connection :textDocument/didChange
                            `(:textDocument ,document :contentChanges [(:text ,text)]))
          (jsonrpc-notify connection :textDocument/didOpen
                          `(:textDocument (,@document :languageId "" :text ,text))))))
    connection))

(defun hotlens-server--text ()
  "Return the buffer's text, less the undecodable bytes that JSON cannot hold."
  (without-restriction
    (replace-regexp-in-string "[\x3fff80-\x3fffff]" "\ufffd"
                              (buffer-substring-no-properties (point-min) (point-max)))))

(defun hotlens-server-ask (method params)
  "Send the request METHOD with PARAMS, and return its result."
  (jsonrpc-request (hotlens-server--synchronized) method (or params (make-hash-table))))

(defun hotlens-server-ask-later (method params receive)
  "Send the request METHOD with PARAMS, and have RECEIVE take its result.
RECEIVE runs in the current buffer, unless that has left its server by then."
  (let ((buffer (current-buffer)))
    (jsonrpc-async-request (hotlens-server--synchronized) method params
                           :success-fn (lambda (result)
                                         (when (buffer-live-p buffer)
                                           (with-current-buffer buffer
                                             (when hotlens-server-root
                                               (funcall receive result))))))))

(provide 'hotlens-server)
;;; hotlens-server.el ends here
