;;; hotlens-server.el --- The connection to hotlens  -*- lexical-binding: t -*-

;;; Commentary:

;; Runs the server while it has a buffer, and keeps its copy of each buffer's
;; text up to date.  The server finds each file's project.

;;; Code:

(require 'jsonrpc)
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
  "Run in the server's buffers when it has loaded a profile, or stopped.")

(defvar hotlens-server--connection nil
  "The connection to the server, or nil if none was started.
It is `failed' after a failure, so that this is reported once.")

(defvar hotlens-server--folders nil
  "The status of each project, as the server last sent it.")

(defvar-local hotlens-server--joined nil
  "Whether the server is to know of this buffer.")

(defvar-local hotlens-server--sent nil
  "The modification tick of the text that the server has, or nil if it has none.")

(defun hotlens-server-connection ()
  "Return the current buffer's connection, or nil if there is none."
  (and hotlens-server--joined (not (symbolp hotlens-server--connection)) hotlens-server--connection))

(defun hotlens-server--buffers ()
  "Return the server's buffers."
  (seq-filter (apply-partially #'buffer-local-value 'hotlens-server--joined) (buffer-list)))

;;;; Names of files and places

(defun hotlens-server-uri ()
  "Return the URI of the current buffer's file."
  (concat "file://" (unless (string-prefix-p "/" buffer-file-name) "/")
          (mapconcat #'url-hexify-string (split-string buffer-file-name "/") "/")))

(defun hotlens-server-file (uri)
  "Return the name of the file at URI."
  (let ((file (decode-coding-string (url-unhex-string (string-remove-prefix "file://" uri) t) 'utf-8)))
    (if (eq system-type 'windows-nt) (string-remove-prefix "/" file) file)))

(defun hotlens-server--holds (folder buffer)
  "Return whether FOLDER, a project's status, holds the file of BUFFER."
  (string-prefix-p (file-name-as-directory (hotlens-server-file (plist-get folder :uri)))
                   (buffer-file-name buffer)))

(defun hotlens-server-folder ()
  "Return the status of the innermost project around the current buffer."
  (car (sort (seq-filter (lambda (folder) (hotlens-server--holds folder (current-buffer))) hotlens-server--folders)
             :key (lambda (folder) (- (length (plist-get folder :uri)))))))

(defun hotlens-server-place (location)
  "Return (FILE . LINE) for an LSP LOCATION, with LINE counted from 1."
  (cons (hotlens-server-file (plist-get location :uri))
        (1+ (plist-get (plist-get (plist-get location :range) :start) :line))))

(defun hotlens-server-document ()
  "Return the parameters that name the current buffer."
  `(:textDocument (:uri ,(hotlens-server-uri))))

(defun hotlens-server-position ()
  "Return the parameters that name point, in UTF-16 code units."
  (without-restriction
    (let ((before (encode-coding-string (buffer-substring (pos-bol) (point)) 'utf-16le)))
      `(,@(hotlens-server-document)
        :position (:line ,(1- (line-number-at-pos)) :character ,(/ (length before) 2))))))

;;;; Starting and stopping

(defun hotlens-server--announce ()
  "Run `hotlens-server-update-hook' in the server's buffers."
  (dolist (buffer (hotlens-server--buffers))
    (with-current-buffer buffer
      (run-hooks 'hotlens-server-update-hook))))

(defun hotlens-server--fail (reason)
  "Tell the user that the server is down, and the REASON."
  (setq hotlens-server--connection 'failed)
  (message "hotlens: %s; M-x hotlens-restart starts it again" reason)
  (hotlens-server--announce))

(defun hotlens-server--receive (_connection method params)
  "Act on the server's notification METHOD, with its PARAMS."
  (pcase method
    ('window/showMessage (message "%s" (plist-get params :message)))
    ('hotlens/didReload (setq hotlens-server--folders (plist-get params :folders))
                        (hotlens-server--announce))))

(defun hotlens-server--answer (_connection method params)
  "Answer the server's request METHOD, with its PARAMS."
  (when (eq method 'workspace/configuration)
    (vconcat
     (seq-map (lambda (item)
                ;; A project may have settings of its own, in .dir-locals.el.
                (if-let* ((buffer (seq-find (apply-partially #'hotlens-server--holds `(:uri ,(plist-get item :scopeUri)))
                                            (hotlens-server--buffers))))
                    (buffer-local-value 'hotlens-settings buffer)
                  (default-value 'hotlens-settings)))
              (plist-get params :items)))))

(defun hotlens-server--connect ()
  "Start the server, and return its connection once it is ready."
  (let ((connection
         (make-instance
          'jsonrpc-process-connection
          :name "hotlens"
          :events-buffer-config '(:size 0)
          :process (lambda ()
                     (make-process :name "hotlens" :command hotlens-server-command
                                   :connection-type 'pipe :coding 'utf-8-emacs-unix :noquery t
                                   :stderr (get-buffer-create "*hotlens stderr*")))
          :notification-dispatcher #'hotlens-server--receive
          :request-dispatcher #'hotlens-server--answer
          :on-shutdown (lambda (connection)
                         (when (eq connection hotlens-server--connection)
                           (hotlens-server--fail "the server stopped")))))
        ;; After a restart, the server goes on with what the user had chosen.
        (selections (seq-map (lambda (folder)
                               `(:folder ,(plist-get folder :uri) :selection ,(plist-get folder :selection)))
                             hotlens-server--folders)))
    (jsonrpc-request connection :initialize
                     `(:processId ,(emacs-pid)
                       :capabilities (:textDocument (:hover (:contentFormat ["plaintext"]))
                                      :workspace (:configuration t))
                       :initializationOptions (:selections ,(vconcat selections))))
    (jsonrpc-notify connection :initialized (make-hash-table))
    connection))

(defun hotlens-server--start ()
  "Start the server, or say why it cannot be."
  (if (not (executable-find (car hotlens-server-command)))
      (hotlens-server--fail (format "%s was not found (see hotlens-server-command)"
                                    (car hotlens-server-command)))
    (condition-case nil
        (setq hotlens-server--connection (hotlens-server--connect))
      (error (hotlens-server--fail "the server failed to start")))))

(defun hotlens-server--stop ()
  "Stop the server."
  (let ((connection hotlens-server--connection))
    (setq hotlens-server--connection nil)
    (unless (symbolp connection)
      (delete-process (jsonrpc-name connection))
      (jsonrpc-shutdown connection t))))

(defun hotlens-server-join ()
  "Give the current buffer to the server, starting that if need be."
  (setq hotlens-server--joined t)
  (unless hotlens-server--connection
    (hotlens-server--start)))

(defun hotlens-server-leave ()
  "Take the current buffer from the server.
A project closes with its last buffer, and the server with its last project."
  (when hotlens-server--joined
    (let ((others (remq (current-buffer) (hotlens-server--buffers)))
          (folder (hotlens-server-folder)))
      (when-let* ((connection (and hotlens-server--sent (hotlens-server-connection))))
        (jsonrpc-notify connection :textDocument/didClose (hotlens-server-document))
        (when (and folder (not (seq-some (apply-partially #'hotlens-server--holds folder) others)))
          (jsonrpc-notify connection :workspace/didChangeWorkspaceFolders
                          `(:event (:removed [(:uri ,(plist-get folder :uri) :name "")])))))
      (setq hotlens-server--joined nil
            hotlens-server--sent nil)
      (unless others
        (setq hotlens-server--folders nil)
        (hotlens-server--stop)))))

(defun hotlens-restart ()
  "Start the server anew."
  (interactive)
  (hotlens-server--stop)
  (when-let* ((buffers (hotlens-server--buffers)))
    (dolist (buffer buffers)
      (with-current-buffer buffer
        (setq hotlens-server--sent nil)))
    (hotlens-server--start)
    (hotlens-server--announce)))

;;;; Requests

(defun hotlens-server--synchronized ()
  "Return the current buffer's connection, having sent it the buffer's text."
  (let ((connection (or (hotlens-server-connection)
                        (user-error "No hotlens server here; see hotlens-mode and hotlens-restart")))
        (tick (buffer-chars-modified-tick))
        (sent hotlens-server--sent))
    (unless (eql tick sent)
      (setq hotlens-server--sent tick)
      (let ((document `(:uri ,(hotlens-server-uri) :version ,tick))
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

(defun hotlens-server-select (selection)
  "Change the choices in SELECTION, a plist, for the current buffer's project."
  (hotlens-server-ask :hotlens/select `(:folder ,(hotlens-server-uri) :selection ,selection)))

(defun hotlens-server-ask-later (method params receive)
  "Send the request METHOD with PARAMS, and have RECEIVE take its result.
RECEIVE runs in the current buffer, unless that has left the server by then."
  (let ((buffer (current-buffer)))
    (jsonrpc-async-request (hotlens-server--synchronized) method params
                           :success-fn (lambda (result)
                                         (when (buffer-live-p buffer)
                                           (with-current-buffer buffer
                                             (when hotlens-server--joined
                                               (funcall receive result))))))))

(provide 'hotlens-server)
;;; hotlens-server.el ends here
